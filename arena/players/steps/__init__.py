"""The built-in steps. Each is declared once, with its parameters, its plan and its traits."""

from dataclasses import dataclass
from typing import Any

from arena.errors import ArenaError, whole_number
from arena.players.player import Definition, Player, Term

MAX_NODES = 10**15


@dataclass(eq=False, repr=False)
class Step(Definition):
    kind = "primitive"
    built_in: bool = True


def takes_nodes(name: str, value: Any) -> int:
    return whole_number(name, value, 1, MAX_NODES)


def takes_utility(name: str, value: Any) -> Term:
    value = value() if isinstance(value, Definition) else value
    if not isinstance(value, Term):
        raise ArenaError(f"{name} must be a utility such as lines or outcome, not {value}")
    return value


def takes_player(name: str, value: Any) -> Player:
    value = value() if isinstance(value, Definition) else value
    if not isinstance(value, Player):
        raise ArenaError(f"{name} must be a player such as medium, not {value}")
    return value
