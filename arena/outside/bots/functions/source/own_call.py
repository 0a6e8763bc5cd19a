"""The arguments that a function must be given because its own game passes them."""

import math
import re
from typing import Any

from arena.errors import Unreadable, shorten
from arena.outside.bots import DEPTH
from arena.outside.bots.functions.names import is_for_a_board, is_for_a_mark
from arena.outside.bots.functions.source.evidence import Evidence
from arena.outside.bots.functions.source.outline import UNKNOWN

_STRENGTH = re.compile(rf"{DEPTH}|level|difficult|skill|limit|seconds|time|iterations")
_INFINITE_ROLES = {math.inf: "inf", -math.inf: "-inf"}


class Role(str):
    """One of a convention's roles, and not a text that is passed as it is."""


def passed_by_its_game(evidence: Evidence, names: list[str], target: str) -> dict[str, Any]:
    """By parameter, a constant or a Role. Unreadable if one sets its strength, and is not known."""
    found: dict[str, Any] = {}
    for name in names:
        arguments = evidence.passed.get(name, [])
        if not arguments or is_for_a_board(name):
            continue
        if (value := evidence.always_passed(name)) is not UNKNOWN:
            if not _only_says_whose_turn(name, value, evidence):
                found[name] = Role(_INFINITE_ROLES[value]) if value in _INFINITE_ROLES else value
        elif _STRENGTH.search(name.lower()):
            if not all(argument.counts_empty_cells for argument in arguments):
                texts = " or ".join(dict.fromkeys(shorten(each.text) for each in arguments))
                advice = f"Give the one to examine, as in {target}({name}=...)"
                raise Unreadable(f"{target} is given {texts} as its {name} by its file. {advice}")
            found[name] = Role("empty_cells")
    return found


def _only_says_whose_turn(name: str, value: Any, evidence: Evidence) -> bool:
    """A function that is told its mark can be told either one.

    But if the file names the computer's mark, and passes another, that is a bug which must show.
    """
    is_mark = is_for_a_mark(name) or value in ("X", "O", "x", "o", *evidence.own_marks)
    if isinstance(value, bool) or not is_mark or _STRENGTH.search(name.lower()):
        return False
    alike = [mark for mark in evidence.own_marks if type(mark) is type(value)]
    return not alike or value in alike
