"""The numbers that a spec leaves open, and the player that a choice of them makes."""

import math
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

from arena.errors import ArenaError, shorten, suggestion
from arena.game.board import Game
from arena.players.numbers import Namer, Number, filled_in, numbers_in
from arena.players.parameters import Tunable, tunable
from arena.players.player import Player
from arena.support.system import join_command

SMALLEST_STEP, LARGEST_STEP = 0.005, 0.25  # as shares of a range
NEAR_AN_END = 0.02

Weights = dict[str, Any]  # a value for each number that is tuned, by its name
Point = list[float]  # the same in order, each as a share of its range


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
        ranges = _open_ranges(player, boards[0], sides)
        for game in boards[1:]:
            if _open_ranges(player, game, sides) != ranges:
                problem = f"{player} has other weights on {game} than on {boards[0]}"
                raise ArenaError(f"{problem}: tune them one by one")
        if not ranges:
            raise ArenaError(f"{player} leaves nothing to tune: {_how_to_open(player, boards[0])}")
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
        namer = Namer()

        def choose(number: Number) -> Any:
            if number.span is None:
                return number.value
            return weights.get(namer.unique(number.name), number.value)

        return filled_in(self.player, self.boards[0], choose)

    def point_of(self, weights: Weights) -> Point:
        return [_share_of(span, weights[name]) for name, span in self.ranges.items()]

    def weights_at(self, point: Iterable[float], luck: Iterable[float] = repeat(0.5)) -> Weights:
        """An int is rounded up if its fraction and its `luck` make 1. By chance, it is then right
        on average, and so even a small step tells of it."""
        spans = zip(self.ranges.items(), point, luck, strict=False)
        return {name: _value_at(span, float(share), own) for (name, span), share, own in spans}

    def rounded(self, weights: Weights, parts: int) -> Weights:
        """Each float that has moved, to the fewest digits that cut its range in so many parts."""
        return {name: _rounded(span, weights[name], parts) for name, span in self.ranges.items()}

    def at_an_end(self, weights: Weights) -> list[str]:
        """The names of the user's own weights that have moved to an end of their range."""
        numbers = numbers_in(self.player, self.boards[0])
        own = {number.name for number in numbers if number.term.definition.is_users_code}
        shares = zip(self.ranges, self.point_of(weights), self.point_of(self.start), strict=True)
        return [
            name
            for name, now, was in shares
            if name in own and min(now, 1 - now) < NEAR_AN_END < abs(now - was)
        ]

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


def _share_of(span: Tunable, value: float) -> float:
    scale = math.log if span.log else float
    width = scale(span.high) - scale(span.low)
    return (scale(value) - scale(span.low)) / width if width else 0.0


def _value_at(span: Tunable, share: float, luck: float) -> float:
    value = span.low + share * (span.high - span.low)
    if span.log:
        value = span.low * (span.high / span.low) ** share
    value = math.floor(value + luck) if isinstance(span.default, int) else value
    return min(max(value, span.low), span.high)


def _rounded(span: Tunable, value: float, parts: int) -> float:
    if isinstance(span.default, int) or value == span.default:
        return value
    width = value * math.log(span.high / span.low) if span.log else span.high - span.low
    digits = -math.floor(math.log10(width / parts))
    return min(max(round(value, digits) + 0.0, span.low), span.high)


def _how_to_open(player: Player, game: Game) -> str:
    """If a user's code has numbers, a spec in which those are tunable."""

    def opened(number: Number) -> Any:
        if not (number.is_weight and number.term.definition.is_users_code):
            return number.value
        ends = sorted([0, 3 * number.value]) if number.value else [-1, 1]
        return tunable(float(number.value), *ends)

    if (changed := filled_in(player, game, opened)) != filled_in(player, game, lambda n: n.value):
        example = join_command(["-p", str(changed)])
        return f"say which numbers are weights, and give their ranges, as in {example}"
    return (
        "give a number of your own a name and a range, as in CENTRE = tunable(3, 0, 9) at the top "
        "of its file, or leave arena's weights unset, as in minimax(depth=2)"
    )


def _open_ranges(player: Player, game: Game, sides: list[int]) -> dict[str, Tunable]:
    """By name, those of the open numbers that the player uses on one of these sides."""
    namer, ranges = Namer(), {}
    for number in numbers_in(player, game):
        if number.span is not None:
            name = namer.unique(number.name)
            if number.side in (None, *sides):
                ranges[name] = number.span
    return ranges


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
