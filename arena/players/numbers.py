"""A player's numbers, and the names that they have in a tuning and in a roster."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from arena.game.board import Game
from arena.players.parameters import BuiltInWeights, Setting, Tunable, WeightList
from arena.players.player import Player, Term
from arena.players.steps.minimax import last_minimax


class Number(NamedTuple):
    """One number or switch. Its name is such as `depth`, `mine_2` or `o.growth`."""

    name: str
    value: Any  # as it was given, or else its default
    span: Tunable | None  # what the tuner may make of it, if the spec leaves it open
    side: int | None  # if it is in one side of `seats`
    step: Term  # the one that it is in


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
    """The player with each open number set to what `choose` gives. That is shown the rest too."""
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
            elif isinstance(value, Tunable):
                filled[name] = self._ask(name, value.default, value, step)
            elif isinstance(value, WeightList):
                filled[name] = self._weight_list(name, value, step)
            elif isinstance(value, BuiltInWeights):
                filled[name] = self._weight(name, value, value.default(self.game), step)
            else:
                self._show(name, value.default if isinstance(value, Setting) else value, step)
        return term.with_arguments(filled)

    def _weight_list(self, name: str, weights: WeightList, step: Term) -> tuple[Any, ...]:
        defaults, leaders = weights.default(self.game), weights.leaders(self.game)
        chosen = {
            place: self._weight(f"{name}_{place + 1}", weights, defaults[place], step)
            for place in sorted(set(leaders))
        }
        return tuple(chosen[leader] for leader in leaders)

    def _weight(self, name: str, weights: BuiltInWeights, default: int, step: Term) -> Any:
        return self._ask(name, default, weights.span(self.game, default), step)

    def _show(self, name: str, value: Any, step: Term) -> None:
        """For a value that is not open."""
        items = enumerate(value, 1) if isinstance(value, tuple) else ()
        for each_name, each in [(name, value), *((f"{name}_{n}", item) for n, item in items)]:
            if isinstance(each, int | float):
                self._ask(each_name, each, None, step)

    def _ask(self, name: str, value: Any, span: Tunable | None, step: Term) -> Any:
        seat = "" if self.side is None else f"{'xo'[self.side]}."
        return self.choose(Number(seat + name, value, span, self.side, step))
