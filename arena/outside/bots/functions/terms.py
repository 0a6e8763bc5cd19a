"""The parts of a `function(...)` term: its target, its convention and its own keywords."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.outside.bots import folder_of
from arena.outside.bots.functions.convention import Convention
from arena.players.parameters import default_of
from arena.players.player import Term
from arena.support.paths import locate

CONVENTION = "board", "marks", "arguments", "me", "answer", "at"
SPEC_KEYS = "target", *CONVENTION, "cwd"
NEEDED = "board", "marks", "arguments", "answer"


def target_of(term: Term) -> tuple[str, str]:
    """The file as it was written, and the function's name."""
    file, _, name = term.arguments["target"].rpartition(":")
    return file, name


def is_python(term: Term) -> bool:
    return target_of(term)[0].lower().endswith(".py")


def is_settled(term: Term) -> bool:
    return all(name in term.arguments for name in NEEDED)


def place_of(term: Term) -> tuple[Path, str]:
    file, name = target_of(term)
    return locate(folder_of(term), file), name


def own_keywords(term: Term) -> dict[str, Any]:
    arguments = term.arguments.items()
    return {key: default_of(value) for key, value in arguments if key not in SPEC_KEYS}


def with_convention(term: Term, convention: Convention) -> Term:
    """The arguments are in one order, so that a player has one spec however it was given."""
    own = {key: value for key, value in term.arguments.items() if key not in CONVENTION}
    return replace(term, arguments={"target": own["target"]} | convention.keywords() | own)
