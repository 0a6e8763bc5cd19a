"""The built-in steps. Each is declared once, with its parameters, its plan and its traits."""

from dataclasses import dataclass
from typing import Any

from arena.errors import ArenaError, positive, shorten, whole_number
from arena.players.player import Definition, Player, Term

MAX_NODES = 10**15
MAX_SECONDS = 10**6


@dataclass(eq=False, repr=False)
class Step(Definition):
    kind = "primitive"
    built_in: bool = True

    def goes_by_the_clock(self, term: Term) -> bool:
        """Do its moves depend on how fast the machine is?"""
        return bool("seconds" in self.parameters and term.arguments.get("seconds"))


def goes_by_the_clock(player: Player) -> bool:
    steps = ((term.definition, term) for term in player.walk())
    return any(isinstance(step, Step) and step.goes_by_the_clock(term) for step, term in steps)


def takes_nodes(name: str, value: Any) -> int:
    return whole_number(name, value, 1, MAX_NODES)


def takes_seconds(name: str, value: Any) -> float | None:
    if value is not None and positive(name, value) > MAX_SECONDS:
        raise ArenaError(f"{name} must be at most {MAX_SECONDS:,}, not {shorten(value)}")
    return None if value is None else value + 0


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
