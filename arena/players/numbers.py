"""A player's numbers and switches, under the names that the tuner gives them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from arena.players.parameters import Setting, Tunable
from arena.players.player import Player, Term
from arena.players.steps.minimax import last_minimax


def numbers_of(player: Player, k: int, taken: Iterable[str]) -> dict[str, Any]:
    """With their defaults for k. A name that comes again, or is `taken`, gets `#2` and so on."""
    numbers, seen = {}, Counter([*taken])
    for name, value in _in_player(player, k, "", last_minimax(player)):
        if isinstance(value, int | float):
            seen[name] += 1
            numbers[name if seen[name] == 1 else f"{name}#{seen[name]}"] = value
    return numbers


def _in_player(player: Player, k: int, seat: str, main: Term | None) -> Iterator[tuple[str, Any]]:
    for step in player.steps:
        for name, value in _in_term(step, k, seat, main):
            if step is not main or name != f"{seat}depth":  # a roster has that one already
                yield name, value


def _in_term(term: Term, k: int, seat: str, main: Term | None) -> Iterator[tuple[str, Any]]:
    term = term.definition.written_out(term)
    settings = {n: p for n, p in term.definition.parameters.items() if isinstance(p, Setting)}
    defaults = {name: setting.default for name, setting in settings.items()}
    for name, value in {**defaults, **term.arguments, **term.values(k)}.items():
        if isinstance(value, Player):
            side = settings[name].side
            yield from _in_player(value, k, seat if side is None else f"{'xo'[side]}.", main)
        elif isinstance(value, Term):
            yield from _in_term(value, k, seat, main)
        elif isinstance(value, tuple):
            yield from ((f"{seat}{name}_{n}", each) for n, each in enumerate(value, 1))
        else:
            yield seat + name, value.default if isinstance(value, Tunable) else value
