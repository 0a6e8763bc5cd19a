"""Find a function's convention by asking it about probes.

A *question* is one way to call the function. With a way to read its answers, it makes a
*convention*, and with the moves that this gives in the probes, a *reading*.

A wrong convention can give legal moves too: shown marks that it does not know, a search sees no
wins and takes the first empty cell. Of those that fit, the ones that agree best with what its file
shows are kept. Then one that plays clearly worse than another is ruled out, and the rest must play
alike. They stay as *rivals* of the one that is chosen, and a verdict must hold under them too.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from arena.game.board import Game
from arena.outside.bots.functions.convention import Convention, Question
from arena.outside.bots.functions.subject import Subject, Unclear
from arena.outside.bots.functions.trials.candidates import Candidates
from arena.outside.bots.functions.trials.examiner import (
    FIRST_PROBES,
    PATIENT_SECONDS,
    QUICK_SECONDS,
    Examiner,
)
from arena.outside.bots.functions.trials.probes import Probe, openings, probes
from arena.outside.bots.functions.trials.reading import Reading
from arena.support.watchdog import TooSlow

# For each role that says whose turn it is, one that misleads. No role is minus the sign, but
# `is_o` gives O the 1 that the sign gives X.
_MISLEADING = {
    "mark": "opponent",
    "opponent": "mark",
    "is_x": "is_o",
    "is_o": "is_x",
    "sign": "is_o",
}


class UnknownParameter(Exception):
    """The name of one whose meaning neither that name nor the answers give away."""


class Detected(NamedTuple):
    convention: Convention
    rivals: list[Convention]


def detect(subject: Subject, game: Game, candidates: Candidates) -> Detected:
    """The function's convention, or else Unclear or UnknownParameter."""
    if len(probes(game)) < FIRST_PROBES:
        raise Unclear(f"{game} has too few positions that would tell conventions apart")
    detector = _Detector(Examiner(subject, game, candidates), game, candidates)
    detector.try_out(candidates.usual())
    if not detector.is_understood:
        fitting = [reading.convention.question for reading in detector.readings]
        takes_lists = any("array" not in question.board for question in fitting)
        detector.try_out(candidates.rare([question.empty for question in fitting], takes_lists))
    return detector.choice()


class _Detector:
    """Gathers the readings that fit, and then chooses one."""

    def __init__(self, examiner: Examiner, game: Game, candidates: Candidates) -> None:
        self._examiner, self._game, self._candidates = examiner, game, candidates
        self._tried = set[Question]()
        self.readings: list[Reading] = []

    @property
    def is_understood(self) -> bool:
        return any(reading.sees_lines for reading in self.readings)

    def try_out(self, questions: Iterable[Question]) -> None:
        """Add the readings of these questions, of which the closest to its file come first."""
        new = [question for question in dict.fromkeys(questions) if question not in self._tried]
        self._tried.update(new)
        for _, equally_close in groupby(new, self._candidates.evidence.conflicts):
            self._try_quickly_then_patiently(list(equally_close))

    def _try_quickly_then_patiently(self, questions: list[Question]) -> None:
        """A function is often slow only because it cannot see which cells are empty. So once some
        questions fit, a slow one gets more time only if it shows empty cells as one of those does.
        """
        slow = self._try_within(QUICK_SECONDS, questions)
        if fitting := {_how_empty(reading.convention.question) for reading in self.readings}:
            slow = [question for question in slow if _how_empty(question) in fitting]
        if not self.is_understood:
            self._try_within(PATIENT_SECONDS, slow)

    def _try_within(self, seconds: float, questions: list[Question]) -> list[Question]:
        """Add the readings of those that answer in time, and give the others.

        One that shows empty cells as a slow one did is taken to be slow too, without a call.
        """
        slow: list[Question] = []
        for question in questions:
            if not self._could_be_chosen(question):
                continue
            if _how_empty(question) in map(_how_empty, slow):
                slow.append(question)
                continue
            try:
                self.readings += self._examiner.readings(question, seconds)
            except TooSlow:
                slow.append(question)
        return slow

    def _could_be_chosen(self, question: Question) -> bool:
        """A question cannot win if one that fits is closer to what the file shows, or if a
        likelier one already plays too well to be surpassed."""
        rank, conflicts = self._candidates.rank, self._candidates.evidence.conflicts
        if any(conflicts(each.convention.question) < conflicts(question) for each in self.readings):
            return False
        best = (each.convention.question for each in self.readings if each.is_unsurpassable)
        return all(rank(question) <= rank(each) for each in best)

    def choice(self) -> Detected:
        """The least strange of the readings that play about as well as the best, if it is sure."""
        if not self.readings:
            raise self._why_nothing_fits()
        self.readings = self._as_shown(self.readings)
        readings = self._plausible()
        best = max(readings, key=lambda reading: len(reading.passed))
        rivals = [reading for reading in readings if not best.is_clearly_better(reading)]
        chosen, *as_likely = self._least_strange(rivals, lambda question: question)
        self._check_parameters(chosen)
        self._check_marks(chosen)
        self._check_agreement(chosen, as_likely)
        variants = self._candidates.variants(chosen.convention.question)
        others = [
            *(each.convention for each in as_likely),
            *self._examiner.fitting(chosen, variants),
        ]
        self._check_opening(chosen, others)
        as_passed = self._candidates.as_passed
        found = (replace(c, question=as_passed(c.question)) for c in (chosen.convention, *others))
        convention, *rest = dict.fromkeys(found)
        return Detected(convention, rest)

    def _as_shown(self, readings: list[Reading]) -> list[Reading]:
        """Those that conflict least with the file, less any that needlessly have a rare board.

        A list whose first item is unused also fits many a bot that counts from 0.
        """
        evidence, questions = self._candidates.evidence, [r.convention.question for r in readings]
        conflicts = [evidence.conflicts(each) + evidence.denies_mark(each) for each in questions]
        readings = [r for r, n in zip(readings, conflicts, strict=True) if n == min(conflicts)]
        usual = [r for r in readings if self._candidates.is_usual(r.convention.question.board)]
        legal = max((reading.legal for reading in usual), default=0)
        return [reading for reading in readings if reading in usual or reading.legal > legal]

    def _why_nothing_fits(self) -> Exception:
        if vague := next(self._candidates.vague_in(self._candidates.likeliest), None):
            _, name = vague
            return UnknownParameter(name)
        failure = self._examiner.failure or "no way to call it agrees with the spec"
        return Unclear(f"no convention fits it on {self._game}: {failure}")

    def _plausible(self) -> list[Reading]:
        """The least strange readings, whichever mark is `me`, and any others that show skill.

        A bot with a bug may play better when it is misread, and that must not hide the bug.
        """
        likeliest = self._least_strange(self.readings, lambda question: replace(question, me=None))
        return [reading for reading in self.readings if reading in likeliest or reading.has_skill]

    def _least_strange(
        self, readings: list[Reading], judged: Callable[[Question], Question]
    ) -> list[Reading]:
        """Those whose questions tie for that. `judged` gives the form in which each is compared."""
        scores = [self._candidates.strangeness(judged(r.convention.question)) for r in readings]
        least = min(scores)
        return [reading for reading, score in zip(readings, scores, strict=True) if score == least]

    def _check_parameters(self, reading: Reading) -> None:
        """Refuse a parameter with a vague name, unless it is shown to say whose turn it is.

        It is, if the function plays for the mover, and stops doing so when told the opposite. The
        probes are all late, so they cannot show what a count of moves or a level would do.
        """
        question = reading.convention.question
        for place, name in self._candidates.vague_in(question):
            if not reading.plays_for_the_mover:
                raise UnknownParameter(name)
            arguments = list(question.arguments)
            arguments[place] = _MISLEADING.get(arguments[place], "mark")
            misled = self._examiner.readings_again(replace(question, arguments=tuple(arguments)))
            if any(other.plays_for_the_mover for other in misled):
                raise UnknownParameter(name)

    def _check_marks(self, reading: Reading) -> None:
        """Refuse a reading that plays badly, if the cause may be that its marks are wrong."""
        if reading.is_expert or "marks" in self._candidates.given:
            return
        if self._candidates.has_enum:
            why = "it plays badly, and its marks may be members of an Enum, which it is not shown"
            raise Unclear(why, [reading.convention])
        marks = set(reading.convention.question.marks[:2])
        is_blind_to_marks = any(
            other.moves == reading.moves and marks.isdisjoint(other.convention.question.marks[:2])
            for other in self.readings
        )
        if is_blind_to_marks and self._candidates.seeks_unknown_marks:
            why = "it plays alike with any marks, so its own may be none that it was shown"
            raise Unclear(why, [reading.convention])

    def _check_agreement(self, reading: Reading, as_likely: list[Reading]) -> None:
        """Refuse a reading if another that is as likely makes other moves."""
        other = next((other for other in as_likely if other.moves != reading.moves), None)
        if other and self._repeats_itself(reading):
            place = next(n for n, moves in enumerate(reading.moves) if moves != other.moves[n])
            raise _two_ways(reading.probes[place], reading.convention, other.convention)

    def _check_opening(self, reading: Reading, rivals: list[Convention]) -> None:
        """The same for the opening, as the probes are all late."""
        ask, chosen = self._examiner.quick_moves, reading.convention
        own = ask(chosen, openings(self._game)) if rivals else {}
        for rival in rivals if own else ():
            for probe, moves in ask(rival, list(own)).items():
                if moves and moves != own[probe]:
                    if self._repeats_itself(reading):
                        raise _two_ways(probe, chosen, rival)
                    return

    def _repeats_itself(self, reading: Reading) -> bool:
        """False only if a new copy is seen to make other moves. It then has a generator of its
        own, and a difference between two readings means nothing."""
        again = self._examiner.readings_again(reading.convention.question)
        return not again or reading in again


def _two_ways(probe: Probe, one: Convention, other: Convention) -> Unclear:
    why = f"it can be read in two ways, which play differently in {probe.position.cells!r}"
    return Unclear(why, [one, other])


def _how_empty(question: Question) -> tuple[str, str]:
    """How a question shows an empty cell: the form of the board, and the value in the cell."""
    return question.board, repr(question.empty)
