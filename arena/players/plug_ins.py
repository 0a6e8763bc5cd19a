"""Find out what a file of strategies defines. The built-in ones are such files too."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from arena.errors import ArenaError
from arena.notices import prints_diverted
from arena.players.answers import describe_error
from arena.players.code import STRATEGIES, ChainCode, FileCode, LiveCode, Source, run_source
from arena.players.player import Definition, Player, Term, as_typed
from arena.players.primitives import PRIMITIVES

Exports = dict[str, Definition]
Loader = Callable[[Source], Exports]

_BUILT_IN_FILES = "builtin_*.py"


def exports(source: Source, built_in: bool = False) -> Exports:
    """Run a file, and describe its definitions and players in a way that holds none of its code."""
    try:
        with prints_diverted:
            module = run_source(source)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise ArenaError(f"{source.path.name} fails to load: {describe_error(error)}") from None
    values = dict(vars(module))
    own: dict[Definition, Definition] = {}
    for name, value in values.items():
        if _is_defined_in(module, value) and value not in own:
            own[value] = replace(value, name=name, code=FileCode(source, name), built_in=built_in)
    found = {definition.name: definition for definition in own.values()}
    for name, value in values.items():
        if isinstance(value, Player):
            code = FileCode(source, name)
            body = _without_live_code(value, code, own)
            found[name] = Definition(name, "chain", value.write(as_typed), {}, code, body, built_in)
    return found


def _without_live_code(chain: Player, code: FileCode, own: dict[Definition, Definition]) -> Player:
    """A pickled function would miss the file's helpers, so have each worker run the file."""
    places = {term.definition: place for place, term in enumerate(chain.walk())}

    def convert(value: Any) -> Any:
        if isinstance(value, Player):
            return Player(tuple(map(convert, value.steps)))
        if not isinstance(value, Term):
            return value
        definition = own.get(value.definition, value.definition)
        if isinstance(definition.code, LiveCode):
            definition = replace(definition, code=ChainCode(code, places[definition]))
        arguments = {name: convert(item) for name, item in value.arguments.items()}
        return Term(definition, arguments, value.label)

    converted: Player = convert(chain)
    return converted


def _is_defined_in(module: ModuleType, value: object) -> bool:
    code = value.code if isinstance(value, Definition) else None
    return isinstance(code, LiveCode) and code.function.__module__ == module.__name__


@cache
def built_ins() -> Exports:
    package = Path(__file__).parent.parent
    folder = (
        package / "_bundled" if (package / "_bundled").is_dir() else package.parent / STRATEGIES
    )
    found = dict(PRIMITIVES)
    for path in sorted(folder.glob(_BUILT_IN_FILES)):
        found |= exports(Source(path, path.read_text("utf-8")), built_in=True)
    return found


def python_files(folder: Path) -> list[Path]:
    """A folder's plug-ins. A name that starts with _ is a helper, and with . is not the user's."""
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    return [p for p in paths if p.suffix.lower() == ".py" and p.name[0] not in "._" and p.is_file()]


def users_files() -> list[Path]:
    return [path for path in python_files(STRATEGIES) if not path.match(_BUILT_IN_FILES)]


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
        problem = f"several ({names})" if players else "none: put @strategy on its function"
        raise ArenaError(f"{source.path.name} should define one strategy, but has {problem}")
    return players[0]
