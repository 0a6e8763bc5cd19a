"""Ask players again in this new process, as a tournament might ask them."""

import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple, TypeVar

import numpy as np

from arena.engine.engine import Engine
from arena.engine.walk import Answer
from arena.errors import Fault, TooHard
from arena.game.position import replay
from arena.outside import chance
from arena.outside.bots.process import hash_seed
from arena.outside.chance.tracker import Tracker
from arena.outside.determinism.clock import Clock
from arena.outside.determinism.placeholder import Comparable, Placeholder
from arena.outside.determinism.transcript import Transcript
from arena.outside.determinism.variables import Variables, changes, variables
from arena.players.engines import Engines

T = TypeVar("T")

REPEATED = 50
# For each part of a round. A round that is short of time still does one game or question in each.
LONG_SECONDS, SHORT_SECONDS = 1.0, 0.1
MANY_GAMES, FEW_GAMES = 500, 25


class Round(NamedTuple):
    """Round 0 has only the examined seat, on the real clock. In odd ones, the other seat starts."""

    number: int
    move_timeout: float
    has_other_seat: bool
    hash_seed: int  # of this process


class Doubt(Exception):
    """Why the players may depend on more than the position."""

    def __init__(self, why: str, advice: str = "") -> None:
        super().__init__(why, advice)
        self.why, self.advice = why, advice

    def __str__(self) -> str:
        return self.why


def recheck(engines: Engines, transcript: Transcript, round_: Round) -> bool:
    """Raise a Doubt, or in round 0 a new Fault. Otherwise, say whether the clock was read.

    The process must then be asked nothing more.
    """
    number, rng = round_.number, random.Random(round_.number)
    engines.watch.progress = transcript.positions
    clock = Clock(rng, round_.move_timeout, steady_readings=1 + (number - 1) % 3)
    if number:
        clock.install()
    hash_seed.set(number + 1)
    np.random.seed(number + 1)  # for a library that draws behind the back of the wrappers
    tracker = chance.observe(transcript.players)
    with engines.without_book().open(transcript.start.game, transcript.players) as engine:
        engine.new_game(number + 1)  # for what a bot draws before it is asked
        asker = _Asker(engine, transcript, round_, clock, rng, tracker)
        {0: asker.ask_one_seat, 1: asker.look_for_state}.get(number, asker.ask_both_seats)()
    return clock.was_read


class _Asker:
    def __init__(
        self,
        engine: Engine,
        transcript: Transcript,
        round_: Round,
        clock: Clock,
        rng: random.Random,
        tracker: Tracker,
    ) -> None:
        self._engine, self._transcript, self._round = engine, transcript, round_
        self._clock, self._rng, self._digest = clock, rng, cache(engine.digest)
        self._sample = rng.sample(transcript.sample, len(transcript.sample))
        self._tracker, self._has_swapped = tracker, False

    def ask_one_seat(self) -> None:
        self._ask(self._sample)
        for game in _within(LONG_SECONDS, self._transcript.games):
            self._ask(game)

    def ask_both_seats(self) -> None:
        if self._round.number % 2:
            self._play_other_seat(FEW_GAMES, SHORT_SECONDS)
        self._take_turns(FEW_GAMES, SHORT_SECONDS)
        self._ask(_within(LONG_SECONDS if self._round.hash_seed else SHORT_SECONDS, self._sample))

    def look_for_state(self) -> None:
        self._play_other_seat(MANY_GAMES, LONG_SECONDS)
        self._ask(self._sample)
        earlier = variables(self._transcript.players)
        self._take_turns(MANY_GAMES, LONG_SECONDS)
        # End as the sample did, so that a variable that each move resets is as it was.
        self._ask(self._sample[-REPEATED:])
        changed = changes(earlier, variables(self._transcript.players))
        if name := self._needed(changed | self._stored_draws()):
            raise Doubt(f"the player depends on {name}, which keeps changing")

    def _take_turns(self, games: int, seconds: float) -> None:
        for game in _within(seconds, self._rng.choices(self._transcript.games, k=games)):
            self._ask(game)
            self._play_other_seat(1, seconds)

    def _ask(self, answers: Iterable[Answer]) -> None:
        for answer in answers:
            try:
                is_same = self._repeats(answer, self._clock.start_move)
            except Fault as fault:
                if not self._round.number:
                    raise
                raise Doubt(self._two_answers(answer, f"a fault ({fault})")) from None
            if self._tracker.use:
                raise Doubt(f"the player is random ({self._tracker.use})")
            while self._tracker.seeds:
                seed, line = self._tracker.seeds.popitem()
                if seed not in self._transcript.seeds:
                    raise Doubt(
                        f"the player is random (its seed in {line} changes, as a clock does)"
                    )
            if not is_same:
                raise Doubt(self._two_answers(answer, "another"))

    def _repeats(self, answer: Answer, prepare: Callable[[], None]) -> bool:
        """Does the player say the same again? A new fault is raised."""
        self._engine.watch.raise_if_stopped()
        choices = set[tuple[int, ...]]()
        try:
            for _ in self._tracker.each_outcome():
                prepare()
                choices.add(self._choose(answer))
        except Fault:
            if answer.digest:
                raise
            return True
        if len(choices) > 1 and not self._transcript.has_draws:
            return False
        return self._digest(tuple(sorted(set[int]().union(*choices)))) == answer.digest

    def _choose(self, answer: Answer) -> tuple[int, ...]:
        return tuple(self._engine.choose(self._transcript.start, answer.moves, answer.player))

    def _two_answers(self, answer: Answer, second: str) -> str:
        marks, side = self._transcript.marks, self._transcript.sides[answer.player]
        cells = marks.cells(replay(self._transcript.start, answer.moves)[-1])
        when = "in a new process"
        if self._has_swapped:
            when += f" that had also played {marks.seat(1 - side)}"
        if self._clock.was_read:
            when += " and whose clock was moved"
        if self._round.hash_seed:
            when += ", where a set of strings has another order"
        return (
            f"the player is random or keeps state: in {cells} it gave two answers, one in the "
            f"walk and {second} {when}"
        )

    def _play_other_seat(self, games: int, seconds: float) -> None:
        """Games against chance. How well the player does in them is no matter, nor how fairly."""
        for player, side in enumerate(self._transcript.sides if self._round.has_other_seat else ()):
            for _ in _within(seconds, range(games)):
                with self._tracker.ignored(), suppress(Fault, TooHard):
                    self._play(player, 1 - side)
            self._has_swapped, self._tracker.seeds = True, {}

    def _play(self, player: int, side: int) -> None:
        position, moves = self._transcript.start, list[int]()
        while not position.winner:
            self._engine.watch.raise_if_stopped()
            options = position.moves
            if position.ply % 2 == side:
                self._clock.start_move()
                options = self._engine.choose(self._transcript.start, moves, player)
            moves.append(self._rng.choice(options))
            position = position.play(moves[-1])

    def _stored_draws(self) -> Variables:
        """The variables that depend on how a move's draws fell, such as a level for the game."""
        changed: Variables = {}
        earliest = sorted(self._sample, key=lambda answer: len(answer.moves))
        for answer in _within(LONG_SECONDS, earliest if self._transcript.has_draws else []):
            first: Variables = {}
            for _ in self._tracker.each_outcome():
                self._choose(answer)
                found = variables(self._transcript.players)
                changed |= changes(first := first or found, found)
        return changed

    def _needed(self, changed: Variables) -> str:
        """The name of a variable that the player cannot answer without, if there is one."""
        kind = partial(Comparable, self._tracker) if self._clock.was_read else Placeholder
        placeholders = [(variable, kind()) for variable in changed.values()]

        def replace() -> None:
            for variable, placeholder in placeholders:
                variable.replace(placeholder)

        for answer in self._sample if changed else ():
            try:
                is_same = self._repeats(answer, replace) and not self._tracker.use
            except (Fault, AttributeError, IndexError):  # the last two if it cannot be replaced
                is_same = False
            needed = [variable for variable, placeholder in placeholders if placeholder.is_needed]
            if needed or not is_same:
                suspects = needed[:1] or list(changed.values())
                return " or ".join(list(dict.fromkeys(each.name for each in suspects))[:3])
        return ""


def _within(seconds: float, items: Sequence[T]) -> Iterator[T]:
    """The first item, which may have to fill a cache, and then as many as there is time for."""
    yield from items[:1]
    deadline = time.monotonic() + seconds
    yield from (item for item in items[1:] if time.monotonic() < deadline)
