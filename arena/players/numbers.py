"""A player's numbers, and the names that they have in a tuning and in a roster."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, repeat
from typing import Any, NamedTuple

from arena.game.board import Game
from arena.players.parameters import (
    BuiltInWeights,
    Setting,
    Tunable,
    TunableTable,
    WeightList,
    default_of,
)
from arena.players.player import Player, Term
from arena.players.steps.minimax import last_minimax
from arena.players.tables import is_table, mapped

# Gives the choice for an entry of an argument, which has a place if the argument is a list.
Ask = Callable[[int | None, Any], Any]


class Number(NamedTuple):
    """One number or switch. Its name is such as `depth`, `mine_2` or `o.growth`."""

    name: str
    value: Any  # as it was given, or else its default
    span: Tunable | None  # what the tuner may make of it, if the spec leaves it open
    side: int | None  # if it is in one side of `seats`
    step: Term  # the one that it is in
    term: Term  # that step, or the utility in it, whose argument it is
    parameter: str  # such as `mine`, for `mine_2`

    @property
    def whole_name(self) -> str:
        """That of its list, if it is in one."""
        return _seat_of(self.side) + self.parameter

    @property
    def is_weight(self) -> bool:
        is_number = not isinstance(self.value, bool)
        return is_number and (
            self.span is not None or self.term.definition.is_weight(self.parameter)
        )


def _seat_of(side: int | None) -> str:
    return "" if side is None else f"{'xo'[side]}."


class Namer:
    """A name that comes again, or is `taken`, gets `#2` and so on."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._uses = Counter(list(taken))

    def unique(self, name: str) -> str:
        self._uses[name] += 1
        return name if self._uses[name] == 1 else f"{name}#{self._uses[name]}"


def numbers_in(player: Player, game: Game) -> list[Number]:
    """In the order in which a spec would write them."""
    found: list[Number] = []

    def note(number: Number) -> Any:
        found.append(number)
        return number.value

    filled_in(player, game, note)
    return found


def filled_in(player: Player, game: Game, choose: Callable[[Number], Any]) -> Player:
    """The player with each number set to what `choose` gives. Each open one is written out."""
    return _Filler(game, choose).player(player)


def roster_numbers(player: Player, game: Game, taken: Iterable[str]) -> dict[str, Any]:
    """All but the depth of the last minimax, which a roster has already."""
    main, namer = last_minimax(player), Namer(taken)
    return {
        namer.unique(number.name): number.value
        for number in numbers_in(player, game)
        if number.step is not main or number.name.rpartition(".")[2] != "depth"
    }


@dataclass(frozen=True)
class _Filler:
    game: Game
    choose: Callable[[Number], Any]
    side: int | None = None

    def player(self, player: Player) -> Player:
        return Player(tuple(self._term(step, step) for step in player.steps))

    def _term(self, term: Term, step: Term) -> Term:
        term = term.definition.written_out(term)
        parameters, filled = term.definition.parameters, dict[str, Any]()
        for name, value in {**parameters, **term.arguments}.items():
            if isinstance(value, Player):
                side = getattr(parameters[name], "side", None)
                filled[name] = (self if side is None else replace(self, side=side)).player(value)
            elif isinstance(value, Term):
                filled[name] = self._term(value, step)
            elif isinstance(value, BuiltInWeights):
                filled[name] = self._built_in(value, partial(self._ask, step, term, name))
            else:
                own = value.default if isinstance(value, Setting | TunableTable) else value
                chosen = self._chosen(own, partial(self._ask, step, term, name))
                if chosen != own:
                    filled[name] = chosen
        return term.with_arguments(filled)

    def _built_in(self, weights: BuiltInWeights, ask: Ask) -> Any:
        default = weights.default(self.game)
        if not isinstance(weights, WeightList):
            return ask(None, weights.span(self.game, default))
        leaders = weights.leaders(self.game)
        chosen = {n: ask(n + 1, weights.span(self.game, default[n])) for n in sorted(set(leaders))}
        return tuple(chosen[leader] for leader in leaders)

    def _chosen(self, value: Any, ask: Ask) -> Any:
        places = count(1) if is_table(value) else repeat(None)
        return mapped(value, lambda entry: ask(next(places), entry))

    def _ask(self, step: Term, term: Term, parameter: str, place: int | None, entry: Any) -> Any:
        if not isinstance(entry, int | float | Tunable):
            return entry
        name = _seat_of(self.side) + (f"{parameter}_{place}" if place else parameter)
        span = entry if isinstance(entry, Tunable) else None
        return self.choose(Number(name, default_of(entry), span, self.side, step, term, parameter))
