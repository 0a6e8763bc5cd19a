"""Find what a spec can name: the built-ins, and the user's files."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from arena.bots import connectx, program
from arena.bots.functions import step as functions
from arena.errors import ArenaError, Unreadable
from arena.players.exports import Exports, bundled
from arena.players.parameters import Tunable
from arena.players.player import Definition, write_call
from arena.players.steps import composite, minimax, searches, simple
from arena.plugins.code import STRATEGIES, Source

Loader = Callable[[Source], Exports]

STEPS = {
    step.name: step
    for module in (simple, composite, minimax, searches, program, functions, connectx)
    for step in vars(module).values()
    if isinstance(step, Definition)
}


@cache
def built_ins() -> Exports:
    return STEPS | bundled("builtin_players.py") | bundled("builtin_utilities.py")


def is_reserved(name: str) -> bool:
    return name.lower() in built_ins() and not built_ins()[name.lower()].yields


def python_files(folder: Path) -> list[Path]:
    """A folder's plug-ins. A name that starts with _ is a helper, and with . is not the user's."""
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return [p for p in paths if p.suffix.lower() == ".py" and p.name[0] not in "._" and p.is_file()]


def users_files() -> list[Path]:
    return [path for path in python_files(STRATEGIES) if not path.match("builtin_*.py")]


def names_in(source: Source) -> list[str]:
    """The names that a file seems to define, told without running it, even if it is broken."""
    return re.findall(r"^(?:\s*def\s+|(?=\w+\s*(?::[^=\n]*)?=))(\w+)", source.text, re.MULTILINE)


def decorated_in(source: Source) -> list[str]:
    """Those of its names that are plainly a strategy's or a utility's."""
    return re.findall(r"^@.*(?:strategy|_utility)\s+def\s+(\w+)", source.text, re.MULTILINE)


def only_player(source: Source, found: Exports) -> Definition:
    players = [definition for definition in found.values() if not definition.is_utility]
    # A chain such as `mine = win + helper` is the file's player, not the strategy inside it.
    players = [definition for definition in players if definition.body] or players
    if len(players) != 1:
        names = ", ".join(definition.name for definition in players)
        advice = f"put @strategy on its function, or name it, as in {source.path.name}:NAME"
        problem = f"several ({names})" if players else f"none: {advice}"
        raise Unreadable(f"{source.path.name} should define one strategy, but has {problem}")
    return players[0]


def catalogue(load: Loader) -> dict[str, list[dict[str, str]]]:
    """Rows for the built-in players and utilities, for ./strategies, and for its problems."""
    found: dict[str, list[dict[str, str]]] = {
        "players": [_row(d) for d in built_ins().values() if not d.is_utility],
        "utilities": [_row(d) for d in built_ins().values() if d.is_utility],
        "yours": [],
        "problems": [],
    }
    for path in users_files():
        try:
            for name, definition in load(Source.read(path)).items():
                if is_reserved(name):
                    problem = f"{name} is a built-in's name, and those are reserved: rename it"
                    found["problems"].append({"file": str(path), "problem": problem})
                else:
                    found["yours"].append(_row(definition) | {"kind": definition.kind})
        except ArenaError as error:
            found["problems"].append({"file": str(path), "problem": str(error)})
    return found


def _row(definition: Definition) -> dict[str, str]:
    parameters = [
        f"{name}={parameter.default}" if isinstance(parameter, Tunable) else name
        for name, parameter in definition.parameters.items()
    ]
    return {"name": write_call(definition.name, parameters), "about": definition.doc.split("\n")[0]}
