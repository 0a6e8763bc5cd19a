"""The parts of a `function(...)` term: its target, its convention and its own keywords."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.outside.bots import folder_of
from arena.outside.bots.functions.convention import Convention
from arena.outside.bots.functions.wiring import Wiring
from arena.players.parameters import default_of
from arena.players.player import Term
from arena.support.paths import locate
from arena.support.reading import PYTHON_SUFFIXES

CONVENTION = "board", "marks", "arguments", "me", "answer", "at"
PLACES = "board_in", "move_in"
SPEC_KEYS = "target", *CONVENTION, *PLACES, "cwd"
NEEDED = "board", "marks", "arguments", "answer"


def target_of(term: Term) -> tuple[str, str]:
    """The file as it was written, and the function's name."""
    file, _, name = term.arguments["target"].rpartition(":")
    return file, name


def is_python(term: Term) -> bool:
    return target_of(term)[0].lower().endswith(PYTHON_SUFFIXES)


def is_settled(term: Term) -> bool:
    return all(name in term.arguments for name in NEEDED)


def path_of(term: Term) -> Path:
    return locate(folder_of(term), target_of(term)[0])


def wiring_of(term: Term) -> Wiring:
    places = (term.arguments.get(key, "") for key in PLACES)
    return Wiring(target_of(term)[1], own_keywords(term), *places)


def briefly(term: Term) -> Term:
    """As its target, with all that its spec says but the convention."""
    unsaid = "target", *CONVENTION, "cwd"
    arguments = {key: value for key, value in term.arguments.items() if key not in unsaid}
    return replace(term, label=term.arguments["target"], arguments=arguments)


def own_keywords(term: Term) -> dict[str, Any]:
    arguments = term.arguments.items()
    return {key: default_of(value) for key, value in arguments if key not in SPEC_KEYS}


def with_convention(term: Term, convention: Convention) -> Term:
    """The arguments are in one order, so that a player has one spec however it was given."""
    own = {key: value for key, value in term.arguments.items() if key not in CONVENTION}
    return replace(term, arguments={"target": own["target"]} | convention.keywords() | own)
