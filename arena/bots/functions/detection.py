"""Find a function's convention by asking it about probes.

A wrong convention can give legal moves too: shown marks that it does not know, a search sees no
wins and takes the first empty cell. So those that fit are compared by how well they play. One
that plays clearly worse than another is ruled out, and the rest must play alike.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from typing import Protocol

from arena.bots.functions.candidates import Candidates
from arena.bots.functions.convention import Convention, Question, Reply
from arena.bots.functions.probes import Probe, probes
from arena.bots.functions.reading import Reading
from arena.errors import Fault
from arena.game.board import Game
from arena.plugins.answers import describe_answer

# Of processor time for one answer. A wrong convention may send a function round a loop for ever.
QUICK_SECONDS, PATIENT_SECONDS = 0.1, 5.0
GRACE_SECONDS = 10  # on top of the move timeout, so that a slow answer is not taken for a hang
TOTAL_SECONDS = 120
FIRST_PROBES = 8  # after which most conventions are dropped
MISSES = 4  # answers that are no move, with none that is, before a question is given up
_OTHER_SIDE = {"mark": "opponent", "is_x": "is_o", "sign": "is_o", "is_o": "is_x"}


class TooSlow(BaseException):
    """Not an Exception, so that the function's own handlers let it through."""


class Unclear(Exception):
    """Why no convention was settled on, and those that came nearest."""

    def __init__(self, why: str, conventions: Sequence[Convention] = ()) -> None:
        super().__init__(why, conventions)
        self.why, self.conventions = why, conventions


class UnknownParameter(Exception):
    """The name of one whose meaning neither that name nor the answers give away."""


class Subject(Protocol):
    def reload(self) -> None:
        """Start again with a new copy, whose caches hold nothing from another convention."""

    def probe(self, question: Question, cells: str, seed: int, seconds: float) -> Reply:
        """This may raise a Fault, or TooSlow."""


def detect(subject: Subject, game: Game, candidates: Candidates) -> Convention:
    """The function's convention, or else Unclear or UnknownParameter."""
    if len(probes(game)) < FIRST_PROBES:
        raise Unclear(f"{game} has too few positions that would tell conventions apart")
    detector = _Detector(subject, game, candidates)
    detector.try_out(candidates.usual())
    if not detector.has_expert:
        detector.try_out(candidates.rare(r.convention.question.marks[2] for r in detector.readings))
    return detector.choice()


class _Detector:
    def __init__(self, subject: Subject, game: Game, candidates: Candidates) -> None:
        self._subject, self._game, self._candidates = subject, game, candidates
        self._probes, self._deadline = probes(game), time.monotonic() + TOTAL_SECONDS
        self._seconds, self._tried = QUICK_SECONDS, set[Question]()
        self._first_failure: dict[bool, str] = {}  # by whether the function gave an answer
        self.readings: list[Reading] = []

    @property
    def has_expert(self) -> bool:
        return any(reading.is_expert for reading in self.readings)

    def try_out(self, questions: Iterable[Question]) -> None:
        """A slow one may be right, unless others fit that show the empty cells differently."""
        new = [question for question in dict.fromkeys(questions) if question not in self._tried]
        self._tried.update(new)
        slow = self._try_within(QUICK_SECONDS, new)
        fitting = {_empty_cells(reading.convention.question) for reading in self.readings}
        slow = [question for question in slow if not fitting or _empty_cells(question) in fitting]
        if slow and not self.has_expert:
            self._try_within(PATIENT_SECONDS, slow)

    def _try_within(self, seconds: float, questions: list[Question]) -> list[Question]:
        """Give those that were too slow, and those that were left out for being like them."""
        self._seconds, slow = seconds, list[Question]()
        for question in filter(self._could_be_chosen, questions):
            try:
                if _empty_cells(question) in map(_empty_cells, slow):
                    raise TooSlow
                self.readings += self._readings_with_side(question)
            except TooSlow:
                slow.append(question)
                self._first_failure.setdefault(False, f"it gave no answer in {seconds:g} s")
        return slow

    def _could_be_chosen(self, question: Question) -> bool:
        """Not if a less strange one plays so well that nothing can be clearly better."""
        strangeness = self._candidates.strangeness
        best = (each.convention.question for each in self.readings if each.is_unsurpassable)
        return all(strangeness(question) <= strangeness(each) for each in best)

    def _readings_with_side(self, question: Question) -> list[Reading]:
        """A function that plays for one mark whoever is to move is tried as each mark."""
        if not self._readings(question, self._probes[:FIRST_PROBES]):
            return []
        self._subject.reload()
        readings = self._readings(question, self._probes)
        is_free = question.me is None and self._candidates.may_have_one_side
        if not (is_free and any(reading.has_fixed_side for reading in readings)):
            return readings
        sided = (replace(question, me=mark) for mark in question.marks[:2])
        return [reading for each in sided for reading in self._readings_with_side(each)]

    def _readings(self, question: Question, asked: list[Probe]) -> list[Reading]:
        """The ways to read the answers to a question that make the most legal moves of them."""
        replies = list(self._replies(question, asked))
        samples = [reply.answer for reply in replies if reply][:FIRST_PROBES]
        found: list[Reading] = []
        for form, at in self._candidates.answers(samples, len(self._game.shape)) if samples else ():
            if at is not None and found and found[0].convention.at is None:
                break  # the whole answer is a move, so its parts are not
            convention = Convention(question, form, at)
            moves = [self._read(convention, *pair) for pair in zip(asked, replies, strict=True)]
            if (reading := Reading(convention, asked, moves)).is_mostly_legal:
                found.append(reading)
        if samples and not found:
            cells = [probe.position.cells for probe, r in zip(asked, replies, strict=True) if r]
            said = " and ".join(map("{} in {!r}".format, map(describe_answer, samples[:2]), cells))
            self._first_failure.setdefault(True, f"it answered {said}")
        most = max((reading.legal for reading in found), default=0)
        return [reading for reading in found if reading.legal == most]

    def _replies(self, question: Question, asked: list[Probe]) -> Iterator[Reply | None]:
        faults = 0
        for number, probe in enumerate(asked):
            if time.monotonic() > self._deadline:
                raise Unclear(f"it was too slow to be tried out in {TOTAL_SECONDS} s")
            reply, cells = None, probe.position.cells
            try:
                if faults < max(MISSES, number):
                    reply = self._subject.probe(question, cells, number, self._seconds)
            except Fault as fault:
                self._first_failure.setdefault(False, f"it raised {fault}")
            faults += reply is None
            yield reply

    def _read(self, convention: Convention, probe: Probe, reply: Reply | None) -> list[int]:
        with suppress(Fault):
            return convention.read(self._game, probe.position.cells, reply) if reply else []
        return []

    def choice(self) -> Convention:
        if not self.readings:
            for _, name in self._candidates.vague_in(self._candidates.likeliest):
                raise UnknownParameter(name)
            failure = self._first_failure.get(True) or self._first_failure.get(False)
            raise Unclear(f"no convention fits it on {self._game}: {failure or 'none was left'}")
        readings = self._plausible()
        best = max(readings, key=lambda reading: len(reading.passed))
        rivals = [reading for reading in readings if not best.is_clearly_better(reading)]
        first, *others = compress(
            rivals, self._are_likeliest(r.convention.question for r in rivals)
        )
        self._check_parameters(first)
        if doubt := self._doubt_about_marks(first):
            raise Unclear(doubt, [first.convention])
        other = next((other for other in others if other.moves != first.moves), None)
        if other and self._repeats(first):
            place = next(n for n, moves in enumerate(first.moves) if moves != other.moves[n])
            cells = self._probes[place].position.cells
            why = f"it can be read in two ways, which play differently in {cells!r}"
            raise Unclear(why, [first.convention, other.convention])
        return first.convention

    def _plausible(self) -> list[Reading]:
        """A bot with a bug may play better when misread. So any but the least strange
        convention counts only if the function shows some skill in it."""
        questions = (replace(reading.convention.question, me=None) for reading in self.readings)
        pairs = zip(self.readings, self._are_likeliest(questions), strict=True)
        return [reading for reading, is_likeliest in pairs if is_likeliest or reading.has_skill]

    def _are_likeliest(self, questions: Iterable[Question]) -> list[bool]:
        strangeness = list(map(self._candidates.strangeness, questions))
        least = min(strangeness)
        return [each == least for each in strangeness]

    def _check_parameters(self, reading: Reading) -> None:
        """A vague one must be shown to say whose turn it is. The probes are all late, so they
        cannot show what a count of moves or a level of difficulty does."""
        question = reading.convention.question
        for place, name in self._candidates.vague_in(question):
            arguments = list(question.arguments)
            arguments[place] = _OTHER_SIDE.get(arguments[place], "mark")
            if not reading.plays_for_the_mover or any(
                other.plays_for_the_mover
                for other in self._afresh(replace(question, arguments=tuple(arguments)))
            ):
                raise UnknownParameter(name)

    def _doubt_about_marks(self, reading: Reading) -> str | None:
        """Shown marks that it does not know, even a perfect player plays badly."""
        if reading.is_expert or "marks" in self._candidates.given:
            return None
        if self._candidates.has_enum:
            return "it plays badly, and its marks may be members of an Enum, which it is not shown"
        marks = set(reading.convention.question.marks[:2])
        is_blind = any(
            other.moves == reading.moves and marks.isdisjoint(other.convention.question.marks[:2])
            for other in self.readings
        )
        if is_blind and self._candidates.seeks_unknown_marks:
            return "it plays alike with any marks, so its own may be none that it was shown"
        return None

    def _afresh(self, question: Question) -> list[Reading]:
        self._seconds = PATIENT_SECONDS
        self._subject.reload()
        with suppress(TooSlow):
            return self._readings(question, self._probes)
        return []

    def _repeats(self, reading: Reading) -> bool:
        """If it has a generator of its own, then a difference between conventions means nothing."""
        again = self._afresh(reading.convention.question)
        return not again or reading in again


def _empty_cells(question: Question) -> tuple[str, str]:
    return question.board, repr(question.marks[2])
