"""Find what the user's files in ./strategies define."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from arena.errors import ArenaError, Unreadable
from arena.outside.bots.functions.source.outline import Outline
from arena.outside.plugins.code import STRATEGIES, Source
from arena.outside.plugins.decorators import defined_here
from arena.outside.plugins.definitions import Definitions
from arena.players.parameters import Tunable
from arena.players.player import Definition, write_call
from arena.specs.built_ins import BUILT_INS
from arena.support.reading import read_python

LoadFile = Callable[[Source], Definitions]

# A decorated function, or a name that is given anything but a plain table or number.
_MAY_DEFINE = re.compile(
    r"^\s*@.*\n\s*def\s+(\w+)|^(\w+)\s*(?::[^=\n]*)?=(?!=|\s*[\[{\d])", re.MULTILINE
)


def python_files(folder: Path) -> list[Path]:
    """A folder's plug-ins. A name that starts with _ is a helper, and with . is not the user's."""
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return [p for p in paths if p.suffix.lower() == ".py" and p.name[0] not in "._" and p.is_file()]


def users_files() -> list[Path]:
    return python_files(STRATEGIES)


def may_be_users(name: str) -> bool:
    """Might a plug-in have taken this name from a built-in? No file is run to tell."""
    return name in defined_here or bool(files_that_may_take(name))


def files_that_may_take(name: str) -> list[Path]:
    """Many a file has a plain `def minimax` or `lines = [...]`, and that is no reason to run it."""
    found = []
    for path in users_files():
        with suppress(OSError, ArenaError):  # a file that cannot be read defines nothing
            status = path.stat()
            if name in _possible_plug_ins(path.resolve(), status.st_ctime_ns, status.st_mtime_ns):
                found.append(path)
    return found


@lru_cache(maxsize=1024)
def _possible_plug_ins(path: Path, *times: int) -> set[str]:
    text = read_python(path)
    found = _MAY_DEFINE.findall(text) if "arena" in text else []
    return {function or variable for function, variable in found}


def names_in(source: Source) -> list[str]:
    """The names that a file seems to define, told without running it, even if it is broken."""
    return re.findall(r"^(?:\s*def\s+|(?=\w+\s*(?::[^=\n]*)?=))(\w+)", source.text, re.MULTILINE)


def decorated_in(source: Source) -> list[str]:
    """Those of its names that are plainly a strategy's or a utility's."""
    return re.findall(r"^@.*(?:strategy|_utility)\s+def\s+(\w+)", source.text, re.MULTILINE)


def may_be_plug_in(source: Source, name: str = "") -> bool:
    """Might this name in a file, or with none any name, be a plug-in? The file is not run."""
    if "arena" not in source.with_helpers or "." in name:
        return False
    outline = Outline(source.text, is_python=True)
    holders = [function.parent for function in outline.functions.get(name, [])]
    return (
        name in outline.assignments or not holders or any(each != outline.root for each in holders)
    )


def only_player(source: Source, found: Definitions) -> Definition:
    players = [definition for definition in found.values() if not definition.is_utility]
    # A chain such as `mine = win + helper` is the file's player, not the strategy inside it.
    players = [definition for definition in players if definition.body] or players
    if len(players) != 1:
        raise _not_one_player(source.path, players)
    return players[0]


def _not_one_player(path: Path, players: list[Definition]) -> Unreadable:
    names = ", ".join(definition.name for definition in players)
    advice = f"put @strategy on its function, or name it, as in {path.name}:NAME"
    problem = f"several ({names})" if players else f"none: {advice}"
    return Unreadable(f"{path.name} should define one strategy, but has {problem}")


def catalogue(load: LoadFile) -> dict[str, list[dict[str, str]]]:
    """Rows for the built-in players and utilities, for ./strategies, and for its problems."""
    found: dict[str, list[dict[str, str]]] = {
        "players": [_row(d) for d in BUILT_INS.values() if not d.is_utility],
        "utilities": [_row(d) for d in BUILT_INS.values() if d.is_utility],
        "yours": [],
        "problems": [],
    }
    for path in users_files():
        try:
            for definition in load(Source.read(path)).values():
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
