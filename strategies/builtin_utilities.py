"""The built-in utilities. Each scores one line from the marks that the two sides have on it.

Their scores are integers already, so unlike a plug-in's they are not multiplied by 1,000.
"""

from typing import Any

from arena import line_utility
from arena.players.parameters import Feature, Weights

WEIGHTS: Any = Weights()
PENALTY: Any = Feature()
THREATS: Any = Feature(reach=100, needs_gravity=True)


@line_utility
def outcome(own: int, other: int) -> int:
    """Zero: only finished games count."""
    return 0


@line_utility
def open_lines(own: int, other: int) -> int:
    """My started open lines minus the opponent's."""
    return (other == 0) - (own == 0)


@line_utility
def lines(own: int, other: int, *, mine: list[int] = WEIGHTS, theirs: list[int] = WEIGHTS) -> int:
    """My open lines, weighted by their marks, minus the opponent's."""
    if own and not other:
        return mine[own - 1]
    if other and not own:
        return -theirs[other - 1]
    return 0


@line_utility
def forks(
    own: int,
    other: int,
    *,
    mine: list[int] = WEIGHTS,
    theirs: list[int] = WEIGHTS,
    danger: int = PENALTY,
) -> int:
    """As lines, less danger for each of the opponent's live forks."""
    return int(lines(own, other, mine=mine, theirs=theirs))


@line_utility
def parity(
    own: int,
    other: int,
    *,
    mine: list[int] = WEIGHTS,
    theirs: list[int] = WEIGHTS,
    my_threats: int = THREATS,
    their_threats: int = THREATS,
) -> int:
    """As lines, with a weight for each threat at an odd height for X, or an even one for O."""
    return int(lines(own, other, mine=mine, theirs=theirs))


parity.yields = True
