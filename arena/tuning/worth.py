"""A player's weights, one by one and list by list, for questions about each."""

from collections import defaultdict
from itertools import count
from typing import Any, NamedTuple

from arena.game.board import Game
from arena.players.numbers import Namer, Number, filled_in, numbers_in
from arena.players.player import Player

LONGEST_SHORT_LIST = 6  # of which each number is worth asking about


class Zeroed(NamedTuple):
    name: str
    value: Any  # that it had: a number, or a list
    player: Player  # without it
    side: int | None  # if it is in one side of `seats`
    has_parts: bool = False  # whether it is a list whose numbers are asked about too


def each_zeroed(player: Player, game: Game) -> list[Zeroed]:
    """For each weight, each list of them, and each number of a short list."""
    player = filled_in(player, game, lambda number: number.value)
    parameters: dict[tuple[Any, ...], dict[int, Number]] = defaultdict(dict)
    for place, number in enumerate(numbers_in(player, game)):
        if number.is_weight:
            parameters[id(number.term), number.side, number.parameter][place] = number
    found, namer = [], Namer()
    for numbers in parameters.values():
        first, is_short = next(iter(numbers.values())), len(numbers) <= LONGEST_SHORT_LIST
        if len(numbers) > 1:
            values = [number.value for number in numbers.values()]
            name, without = namer.unique(first.whole_name), _zeroed(player, game, set(numbers))
            found.append(Zeroed(name, values, without, first.side, is_short))
        if is_short:
            for place, number in numbers.items():
                name, without = namer.unique(number.name), _zeroed(player, game, {place})
                found.append(Zeroed(name, number.value, without, first.side))
    return found


def _zeroed(player: Player, game: Game, places: set[int]) -> Player:
    place = count()
    return filled_in(player, game, lambda n: type(n.value)(0) if next(place) in places else n.value)


def to_paste(tuned: Player, game: Game) -> str:
    """The numbers of the user's own code that `tuned` sets, as its file would write them."""
    own: dict[tuple[Any, ...], list[Number]] = defaultdict(list)
    for number in numbers_in(tuned, game):
        is_set = number.parameter in number.term.arguments
        if is_set and number.is_weight and number.term.definition.is_users_code:
            own[number.term, number.side].append(number)
    parts = []
    for (term, side), numbers in own.items():
        names = list(dict.fromkeys(number.parameter for number in numbers))
        seat = "" if side is None else f", as {'XO'[side]}"
        heading = f"# {term.definition.title(term)}{seat}"
        parts.append([heading, *term.definition.assignments(term, names)])
    return "\n\n".join(map("\n".join, parts))
