"""What the name of a parameter says that it may be given."""

import re
from typing import Any

from arena.outside.bots import DEPTH

# Such as `last_move`, which may be a cell, or `player_move`, a flag; but not `player_to_move`.
LAST_MOVE = r"(last|prev|opp|human|player).*(?<!to)(?<!to_)move"
PLAYER = r"player|mark|symbol|letter|side|colou?r|token|piece|^me$"
SIDES = "mark", "is_x", "is_o", "sign"  # the roles that say whose turn it is
# By a pattern for a parameter's name: the roles, or the constants, that it may stand for.
# The first that matches counts.
ROLES_BY_NAME: dict[str, tuple[Any, ...]] = {
    LAST_MOVE: SIDES,
    r"(board|grid|field)_?size": ("size",),
    r"board|state|grid|cells$|squares|field|position|^pos$|^game$": ("board",),
    r"alpha": ("-inf",),
    r"beta": ("inf",),
    r"max|mini": ("is_x", "is_o", True, False),
    DEPTH: (0, "empty_cells"),  # which `_roles` narrows, by how the source uses it
    r"opp|enemy|rival|human|(other|last|prev).*(player|mark)": ("opponent",),
    PLAYER: (*SIDES, "opponent"),
    r"size|^n$": ("size", "empty_cells"),
    r"^[ab]$": ("board", "-inf", "inf"),
    r"": ("board", *SIDES, "opponent"),
}


def is_for_a_mark(parameter: str) -> bool:
    return pattern_of(parameter) == PLAYER


def is_for_a_board(parameter: str) -> bool:
    return ROLES_BY_NAME[pattern_of(parameter)] == ("board",)


def pattern_of(name: str) -> str:
    """The first key of ROLES_BY_NAME that a parameter's name matches."""
    return next(each for each in ROLES_BY_NAME if re.search(each, name.lower()))
