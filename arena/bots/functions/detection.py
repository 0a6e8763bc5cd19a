"""Find a function's convention by asking it about probes.

A wrong convention can give legal moves too: shown marks that it does not know, a search sees no
wins and takes the first empty cell. So those that fit are compared by how well they play. One
that plays clearly worse than another is ruled out, and the rest must play alike.
"""

import math
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol

from arena.bots.functions.candidates import Candidates
from arena.bots.functions.convention import Convention, Question, Reply, describe
from arena.bots.functions.probes import Kind, Probe, probes
from arena.errors import Fault
from arena.game.board import Game
from arena.game.position import SEATS

# Of processor time for one answer. A wrong convention may send a function round a loop for ever.
QUICK_SECONDS, PATIENT_SECONDS = 0.1, 5.0
GRACE_SECONDS = 10  # on top of the move timeout, so that a slow answer is not taken for a hang
TOTAL_SECONDS = 120
FIRST_PROBES = 8  # after which most conventions are dropped
MISSES = 4  # answers that are no move, with none that is, before a question is given up
LEGAL_SHARE = 0.75  # in one seat at least: a bot with a bug must still be read
EXPERT_SHARE = 0.9  # of good moves, beyond which no rare convention is looked for
SIGMAS = 2  # for the sign test


class TooSlow(BaseException):
    """Not an Exception, so that the function's own handlers let it through."""


class Unclear(Exception):
    """Why no convention was settled on, and those that came nearest."""

    def __init__(self, why: str, conventions: Sequence[Convention] = ()) -> None:
        super().__init__(why, conventions)
        self.why, self.conventions = why, conventions


class Subject(Protocol):
    def reload(self) -> None:
        """Start again with a new copy, whose caches hold nothing from another convention."""

    def probe(self, question: Question, cells: str, seed: int, seconds: float) -> Reply:
        """This may raise a Fault, or TooSlow."""


@dataclass(frozen=True)
class Reading:
    convention: Convention
    moves: list[list[int]]  # for each probe; none if the answer was no legal move
    passed: set[int]  # the probes in which they were good

    @property
    def legal(self) -> int:
        return sum(map(bool, self.moves))

    def is_clearly_better(self, other: "Reading") -> bool:
        better, worse = len(self.passed - other.passed), len(other.passed - self.passed)
        return better > 0 and better - worse >= SIGMAS * math.sqrt(better + worse)


def detect(subject: Subject, game: Game, candidates: Candidates) -> Convention:
    """The function's convention, or else Unclear."""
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
        return any(len(r.passed) >= EXPERT_SHARE * len(self._probes) for r in self.readings)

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
        strangeness, enough = self._candidates.strangeness, len(self._probes) - SIGMAS**2
        best = (each.convention.question for each in self.readings if len(each.passed) > enough)
        return all(strangeness(question) <= strangeness(each) for each in best)

    def _readings_with_side(self, question: Question) -> list[Reading]:
        """A function that plays for one mark whoever is to move is tried as each mark."""
        if not self._readings(question, self._probes[:FIRST_PROBES]):
            return []
        self._subject.reload()
        readings = self._readings(question, self._probes)
        if question.me is not None or not any(map(self._has_fixed_side, readings)):
            return readings
        sided = (replace(question, me=mark) for mark in question.marks[:2])
        return [reading for each in sided for reading in self._readings_with_side(each)]

    def _has_fixed_side(self, reading: Reading) -> bool:
        votes = Counter[tuple[str, str]]()  # by the seat, and the mark whose winning cell it took
        for (position, kind, _), moves in zip(self._probes, reading.moves, strict=True):
            if kind == Kind.WIN_OR_BLOCK:
                mover, other = position.to_move, SEATS[1 - position.ply % 2]
                for mark, cells in ((mover, position.wins), (other, position.blocks)):
                    votes[mover, mark] += 1 if moves and set(moves) <= set(cells) else -1
        return any(all(votes[seat, mark] > 0 for seat in SEATS) for mark in SEATS)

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
            if _is_mostly_legal(asked, moves):
                passed = {n for n, cells in enumerate(moves) if cells and asked[n].good >= {*cells}}
                found.append(Reading(convention, moves, passed))
        if samples and not found:
            self._first_failure.setdefault(True, f"it answered {describe(samples[0])}")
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
            failure = self._first_failure.get(True) or self._first_failure.get(False)
            raise Unclear(f"no convention fits it on {self._game}: {failure or 'none was left'}")
        best = max(self.readings, key=lambda reading: len(reading.passed))
        rivals = [reading for reading in self.readings if not best.is_clearly_better(reading)]
        strangeness = [self._candidates.strangeness(r.convention.question) for r in rivals]
        first, *others = (
            r for r, s in zip(rivals, strangeness, strict=True) if s == min(strangeness)
        )
        other = next((other for other in others if other.moves != first.moves), None)
        if other and self._repeats(first):
            place = next(n for n, moves in enumerate(first.moves) if moves != other.moves[n])
            cells = self._probes[place].position.cells
            why = f"it can be read in two ways, which play differently in {cells}"
            raise Unclear(why, [first.convention, other.convention])
        return first.convention

    def _repeats(self, reading: Reading) -> bool:
        """If it has a generator of its own, then a difference between conventions means nothing."""
        self._seconds = PATIENT_SECONDS
        self._subject.reload()
        with suppress(TooSlow):
            return reading in self._readings(reading.convention.question, self._probes)
        return True


def _empty_cells(question: Question) -> tuple[str, str]:
    return question.board, repr(question.marks[2])


def _is_mostly_legal(asked: list[Probe], moves: list[list[int]]) -> bool:
    seats = [probe.position.to_move for probe in asked]
    legal = Counter(seat for seat, cells in zip(seats, moves, strict=True) if cells)
    return any(count >= LEGAL_SHARE * seats.count(seat) for seat, count in legal.items())
