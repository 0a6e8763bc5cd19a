"""Put one question to a function in many probes, and find the ways to read its answers."""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from arena.errors import Fault
from arena.game.board import Game
from arena.outside.bots.functions.convention import Convention, Question, Reply
from arena.outside.bots.functions.subject import Subject, Unclear
from arena.outside.bots.functions.trials.candidates import Candidates
from arena.outside.bots.functions.trials.probes import Probe, probes
from arena.outside.bots.functions.trials.reading import Reading
from arena.outside.plugins.answers import describe_answer
from arena.support.watchdog import TooSlow

# Of processor time for one answer. A wrong convention may send a function round a loop for ever.
QUICK_SECONDS, OPENING_SECONDS, PATIENT_SECONDS = 0.1, 0.3, 5.0
TOTAL_SECONDS = 120
FIRST_PROBES = 8  # after which most questions are dropped
MISSES = 4  # calls that fail, with none that works, before a question is given up
_MISSING_NAME = re.compile("(Name|Reference|Import|ModuleNotFound)Error")


class Examiner:
    """Its methods raise TooSlow if one call takes over `seconds`, and Unclear if all take long."""

    def __init__(self, subject: Subject, game: Game, candidates: Candidates) -> None:
        self._subject, self._game, self._candidates = subject, game, candidates
        self._deadline = time.monotonic() + TOTAL_SECONDS
        self._first_unread_answer, self._errors = "", list[str]()
        self._seconds_taken: dict[Question, float] = {}  # for all the probes

    @property
    def failure(self) -> str:
        """What to tell the user if nothing fits.

        A missing name is no fault of the question, so that comes first. Or else an answer says
        more than the error that the likeliest question met.
        """
        missing = (error for error in self._errors if _MISSING_NAME.search(error))
        return next(missing, "") or self._first_unread_answer or next(iter(self._errors), "")

    def readings(self, question: Question, seconds: float) -> list[Reading]:
        """The readings of a question over all the probes, if the first few give it any.

        If the function plays for one mark whoever is to move, they are instead those of the
        question with each mark as `me`.
        """
        if not self._readings_in(probes(self._game)[:FIRST_PROBES], question, seconds):
            return []
        readings = self._readings_afresh(question, seconds)
        may_be_given_a_side = (
            question.me is None and question.can_swap_marks and self._candidates.may_have_one_side
        )
        if not (may_be_given_a_side and any(reading.has_fixed_side for reading in readings)):
            return readings
        with_sides = (replace(question, me=mark) for mark in question.marks[:2])
        return [reading for each in with_sides for reading in self.readings(each, seconds)]

    def readings_again(self, question: Question) -> list[Reading]:
        """For a second look at a question. There are none if it is too slow."""
        with suppress(TooSlow):
            return self._readings_afresh(question, PATIENT_SECONDS)
        return []

    def fitting(self, reading: Reading, questions: Iterable[Question]) -> Iterator[Convention]:
        """Its convention with each of these questions under which as many answers are legal."""
        seconds = QUICK_SECONDS + self._seconds_taken[reading.convention.question]
        for question in questions:
            convention = replace(reading.convention, question=question)
            with suppress(TooSlow):
                self._subject.reload()
                replies = self._replies(reading.probes, question, seconds)
                pairs = zip(reading.probes, replies, reading.moves, strict=True)
                if all(self._moves(convention, p, reply) for p, reply, moves in pairs if moves):
                    yield convention

    def quick_moves(self, convention: Convention, asked: list[Probe]) -> dict[Probe, list[int]]:
        """By a new copy of the function, in each probe that it answers soon. A fault gives none."""
        self._subject.reload()
        found = {}
        for probe in asked:
            with suppress(TooSlow):
                reply = self._reply(probe, convention.question, 0, OPENING_SECONDS)
                found[probe] = self._moves(convention, probe, reply)
        return found

    def _readings_afresh(self, question: Question, seconds: float) -> list[Reading]:
        """Over all the probes, by a new copy of the function."""
        started = time.monotonic()
        self._subject.reload()
        readings = self._readings_in(probes(self._game), question, seconds)
        self._seconds_taken[question] = time.monotonic() - started
        return readings

    def _readings_in(self, asked: list[Probe], question: Question, seconds: float) -> list[Reading]:
        """The ways to read the answers to a question that make the most legal moves of them."""
        replies = list(self._replies(asked, question, seconds))
        samples = [reply.answer for reply in replies if reply][:FIRST_PROBES]
        if not samples:
            return []
        found: list[Reading] = []
        for form, at in self._candidates.answers(samples, len(self._game.shape)):
            if at is not None and found and found[0].convention.at is None:
                break  # the whole answer is a move, so its parts are not
            convention = Convention(question, form, at)
            moves = [self._moves(convention, *pair) for pair in zip(asked, replies, strict=True)]
            if (reading := Reading(convention, asked, moves)).is_mostly_legal:
                found.append(reading)
        if not found and not self._first_unread_answer:
            elsewhere = "" if all(replies) else f", but elsewhere {self._errors[-1]}"
            self._first_unread_answer = _quote_answers(asked, replies) + elsewhere
        most = max((reading.legal for reading in found), default=0)
        return [reading for reading in found if reading.legal == most]

    def _replies(
        self, asked: list[Probe], question: Question, seconds: float
    ) -> Iterator[Reply | None]:
        """For each probe the reply, or None if the call failed or was not worth making."""
        failures = 0
        for number, probe in enumerate(asked):
            if time.monotonic() > self._deadline:
                raise Unclear(f"it was too slow to be tried out in {TOTAL_SECONDS} s")
            is_hopeless = failures >= MISSES and failures == number  # all so far have failed
            reply = None if is_hopeless else self._reply(probe, question, number, seconds)
            failures += reply is None
            yield reply

    def _reply(self, probe: Probe, question: Question, seed: int, seconds: float) -> Reply | None:
        try:
            return self._subject.probe(question, probe.position.cells, seed, seconds)
        except Fault as fault:
            self._errors.append(f"it raised {fault}")
            return None
        except TooSlow:
            self._errors.append(f"it gave no answer in {seconds:g} s")
            raise

    def _moves(self, convention: Convention, probe: Probe, reply: Reply | None) -> list[int]:
        """The moves that a reply names, or none if they are not legal."""
        with suppress(Fault):
            return convention.read(self._game, probe.position.cells, reply) if reply else []
        return []


def _quote_answers(asked: Sequence[Probe], replies: Sequence[Reply | None]) -> str:
    """The first two that there are, each with its position."""
    if stopped := next((reply.interruption for reply in replies if reply), None):
        return f"it stopped with {stopped.detail}"
    quotes = [
        f"{describe_answer(reply.answer)} in {probe.position.cells!r}"
        for probe, reply in zip(asked, replies, strict=True)
        if reply
    ]
    return f"it answered {' and '.join(quotes[:2])}"
