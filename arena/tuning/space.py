"""The numbers that a spec leaves open, and the player that a choice of them makes."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from arena.errors import ArenaError, shorten, suggestion
from arena.game.board import Game
from arena.players import parameters
from arena.players.parameters import Feature, Tunable, tunable
from arena.players.player import Player, Term

MIN_WEIGHT_RANGE = 1000
SMALLEST_STEP, LARGEST_STEP = 0.005, 0.25  # as shares of a range

Weights = dict[str, Any]  # a value for each number that is tuned, by its name
# Given a number's name, its range and the sides that use it, says what it is to be.
_Choose = Callable[[str, Tunable, set[int]], Any]


@dataclass(frozen=True)
class Space:
    player: Player
    boards: Sequence[Game]
    sides: list[int]
    ranges: dict[str, Tunable]
    defaults: Weights  # which a narrowed range may leave out

    @classmethod
    def of(
        cls, player: Player, boards: Sequence[Game], sides: list[int], narrowed: Mapping[str, Any]
    ) -> "Space":
        if len({game.k for game in boards}) > 1:
            raise ArenaError("boards that are tuned together need the same k: tune them one by one")
        ranges: dict[str, Tunable] = {}

        def note(name: str, span: Tunable, used_by: set[int]) -> Any:
            if used_by & set(sides):
                ranges[name] = span
            return span.default

        _Filler(boards[0].k, note).player(player)
        if not ranges:
            raise ArenaError(
                f"{player} leaves nothing to tune: leave weights unset, as in minimax(depth=2), "
                "or give a plug-in a tunable(...)"
            )
        defaults = {name: span.default for name, span in ranges.items()}
        return cls(player, boards, sides, _narrow(ranges, narrowed), defaults)

    @property
    def only_board(self) -> Game | None:
        """Work on several boards at once must not share a child with any one board's trials."""
        return self.boards[0] if len(self.boards) == 1 else None

    @property
    def start(self) -> Weights:
        """The defaults, or as near to them as the ranges allow."""
        return {name: span.default for name, span in self.ranges.items()}

    def player_at(self, weights: Weights) -> Player:
        """The player with every number written out."""
        filler = _Filler(self.boards[0].k, lambda name, span, _: weights.get(name, span.default))
        return filler.player(self.player)

    def mutated(self, weights: Weights, rng: random.Random) -> Weights:
        """`weights` with up to three of its numbers moved, by a small or a large step."""
        for name in rng.choices(list(self.ranges), k=rng.randint(1, 3)):
            size = SMALLEST_STEP * (LARGEST_STEP / SMALLEST_STEP) ** rng.random()
            weights = self._nudged(weights, name, rng.gauss(0, size))
        return weights

    def _nudged(self, weights: Weights, name: str, step: float) -> Weights:
        """`weights` with one number moved by a share of its range, and by at least 1 if an int."""
        span, old = self.ranges[name], weights[name]
        new = (
            old * (span.high / span.low) ** step
            if span.log
            else old + step * (span.high - span.low)
        )
        if isinstance(span.default, int):
            new = old + int(math.copysign(max(1, round(abs(new - old))), step))
        return weights | {name: min(max(new, span.low), span.high)}


class _Filler:
    """Rebuilds a player, and names each open number on the way: `mine_2`, `o.growth`, `w#2`."""

    def __init__(self, k: int, choose: _Choose) -> None:
        self._k, self._choose = k, choose
        self._names: list[str] = []

    def player(self, player: Player, seat: str = "") -> Player:
        return Player(tuple(self._term(step, seat) for step in player.steps))

    def _term(self, term: Term, seat: str) -> Term:
        term = term.definition.written_out(term)
        filled: dict[str, Any] = {}
        for name, value in {**term.definition.parameters, **term.arguments}.items():
            if isinstance(value, Player):
                side = getattr(term.definition.parameters[name], "side", None)
                filled[name] = self.player(value, seat if side is None else "xo"[side])
            elif isinstance(value, Term):
                filled[name] = self._term(value, seat)
            elif isinstance(value, Tunable):
                filled[name] = self._number(name, value, seat)
            elif isinstance(value, Feature):
                filled[name] = self._weight(name, value.default(self._k), seat, value.reach)
            elif isinstance(value, parameters.Weights):
                weights = enumerate(value.default(self._k), 1)
                filled[name] = tuple(self._weight(f"{name}_{n}", w, seat) for n, w in weights)
        return term.with_arguments(filled)

    def _weight(self, name: str, default: int, seat: str, reach: int = 1) -> Any:
        high = reach * max(MIN_WEIGHT_RANGE, Feature().default(self._k))
        return self._number(name, Tunable(default, 1, high, log=True), seat)

    def _number(self, name: str, span: Tunable, seat: str) -> Any:
        self._names.append(name := f"{seat}.{name}" if seat else name)
        repeats = self._names.count(name)
        used_by = {"xo".index(seat)} if seat else {0, 1}
        return self._choose(name if repeats == 1 else f"{name}#{repeats}", span, used_by)


def _narrow(ranges: dict[str, Tunable], narrowed: Mapping[str, Any]) -> dict[str, Tunable]:
    """`mine = [1, 50]` narrows all of mine_1, mine_2 and so on; `mine_2` narrows just that."""
    if not isinstance(narrowed, Mapping):
        raise ArenaError(f"ranges is a table such as mine_1 = [1, 50], not {shorten(narrowed)}")
    ranges = dict(ranges)
    for key, ends in sorted(narrowed.items()):
        names = [name for name in ranges if key in (name, name.rstrip("0123456789")[:-1])]
        if not names:
            raise ArenaError(f"there is no weight {key} to narrow: {suggestion(key, ranges)}")
        if not isinstance(ends, list | tuple) or len(ends) != 2:
            raise ArenaError(f"the range of {key} is [low, high], not {shorten(ends)}")
        for name in names:
            span = ranges[name]
            low, high = (span.check(f"the range of {key}", end) for end in ends)
            if low > high:
                raise ArenaError(f"the range of {key} is [low, high], not {shorten(ends)}")
            ranges[name] = tunable(
                min(max(span.default, low), high), low, high, span.log and low > 0
            )
    return ranges
