"""Parse a spec into a tree. Nothing is evaluated, and no name is looked up.

chain := call ("+" call)*
call  := (NAME | STRING) ["(" [NAME "="] value, ... ")"]
value := NUMBER | True | False | None | list | "{" value, ... "}" | chain
list  := "[" value, ... "]" ["*" NUMBER]
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, product
from typing import Any, NoReturn

from arena.errors import ArenaError, shorten
from arena.players.player import quote
from arena.players.tables import entries

MAX_LENGTH = 10_000
MAX_NESTING = 20
MAX_GRID = 256
MAX_REPEATED = 1024

_TOKEN = re.compile(
    r"""\s*(?:
        (?P<number> [-−]? (?: [0-9][0-9_]* \.? [0-9]* | \.[0-9]+ ) (?: [eE][-+]?[0-9]+ )? )
      | (?P<raw> [rR] (?: "[^"]*" | '[^']*' ) )
      | (?P<name> [^\W\d]\w* (?:\.\w+)+ (?=\s*=) | (?:arena\.)? [^\W\d]\w* )
      | (?P<string> "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' | [“”„][^“”]*[“”] | [‘’][^‘’]*[‘’] )
      | (?P<mark> \S )
    )""",
    re.VERBOSE | re.DOTALL,
)
_CALLABLE = "name", "string", "raw"  # kinds of token
_CONSTANTS = {"true": True, "false": False, "none": None}
FUNCTION_NAME = r"[\w$]+(?:\.[\w$]+)*"  # or Class.method
_CODE = r"\.(?:py|ipynb|[cm]?js|html?)"
_BARE_PATH = re.compile(rf"(?![\"'“‘]).*(\.toml|{_CODE}(:{FUNCTION_NAME})?)", re.IGNORECASE)
_BARE_CALL = re.compile(rf"([^\"'“‘()+]+{_CODE}(?::{FUNCTION_NAME})?)(\(.*\))", re.DOTALL)
_QUOTED_PATH = re.compile(r"""(function\s*\(\s*)?["'“‘](.*?)["'”’](\s*(?:[(),].*)?)""", re.DOTALL)


@dataclass(frozen=True)
class Call:
    name: str
    quoted: bool = False  # a path, or just a string: that depends on what takes it
    arguments: tuple[tuple[str | None, Any], ...] = ()


@dataclass(frozen=True)
class Calls:
    calls: tuple[Call, ...]


@dataclass(frozen=True)
class Grid:
    values: tuple[Any, ...]


def parse(spec: str) -> list[Calls]:
    """The chain that a spec spells, or one for each point of its grid."""
    if len(spec) > MAX_LENGTH:
        raise ArenaError(f"a spec of {len(spec):,} characters is over the limit of {MAX_LENGTH:,}")
    spec = spec.strip()
    if is_bare_path(spec):
        return [Calls((Call(spec, quoted=True),))]
    if bare := _BARE_CALL.fullmatch(spec):
        spec = quote(bare[1]) + bare[2]
    chains = _expand(_Parser(spec).spec())
    if len(chains) > MAX_GRID:
        raise ArenaError(f"the grid {shorten(spec)} is over the limit of {MAX_GRID} players")
    return chains


def is_bare_path(spec: str) -> bool:
    return bool(_BARE_PATH.fullmatch(spec.strip()))


def split_at_path(spec: str) -> tuple[str, str, str]:
    """The path of a spec that is one file's player, and the text around it. Or else no path."""
    if is_bare_path(spec):
        return "", spec, ""
    if bare := _BARE_CALL.fullmatch(spec):
        return "", bare[1], bare[2]
    if (quoted := _QUOTED_PATH.fullmatch(spec)) and is_bare_path(quoted[2]):
        return quoted[1] or "", quoted[2], quoted[3]
    return spec, "", ""


class _Parser:
    def __init__(self, spec: str) -> None:
        self._spec, self._next, self._depth = spec, 0, 0
        self._tokens = [
            (str(found.lastgroup), found[0].strip(), found.end() - len(found[0].lstrip()))
            for found in _TOKEN.finditer(spec)
        ] + [("end", "", len(spec))] * 2

    def spec(self) -> Calls:
        chain = self._chain()
        if self._tokens[self._next][0] != "end":
            self._fail("+ or the end")
        return chain

    def _chain(self) -> Calls:
        calls = [self._call()]
        while self._take("+"):
            calls.append(self._call())
        return Calls(tuple(calls))

    def _call(self) -> Call:
        kind, text, _ = self._tokens[self._next]
        if kind not in _CALLABLE:
            self._fail("a name such as medium")
        self._next += 1
        name = text[2:-1] if kind == "raw" else text
        if kind == "string":
            name = re.sub(r"\\([\\\"'])", r"\1", text[1:-1])
        arguments = self._items(self._argument, ")") if self._take("(") else ()
        return Call(name, kind != "name", arguments)

    def _argument(self) -> tuple[str | None, Any]:
        (kind, name, _), (_, following, _) = self._tokens[self._next : self._next + 2]
        if kind == "name" and following == "=":
            self._next += 2
            return name, self._value()
        return None, self._value()

    def _value(self) -> Any:
        kind, text, _ = self._tokens[self._next]
        if kind == "number" and len(text) < 100:
            self._next += 1
            digits = text.replace("−", "-").replace("_", "")
            return int(digits) if digits.lstrip("-").isdigit() else float(digits)
        if kind == "name" and text.lower() in _CONSTANTS:
            self._next += 1
            return _CONSTANTS[text.lower()]
        if self._take("["):
            return self._repeated(self._items(self._value, "]"))
        if self._take("{"):
            return Grid(self._items(self._value, "}") or self._fail("a grid with values in it"))
        return self._chain() if kind in _CALLABLE else self._fail("a value")

    def _repeated(self, items: tuple[Any, ...]) -> tuple[Any, ...]:
        if not self._take("*"):
            return items
        times = self._value()
        if type(times) is not int or not 0 < times * len(entries(items)) <= MAX_REPEATED:
            raise ArenaError(f"write [...] * N, with a whole N, for up to {MAX_REPEATED:,} entries")
        return items * times

    def _items(self, item: Callable[[], Any], closing: str) -> tuple[Any, ...]:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise ArenaError(f"a spec may nest brackets {MAX_NESTING} deep, and no more")
        items = []
        while not self._take(closing):
            items.append(item())
            if not self._take(",") and self._tokens[self._next][1] != closing:
                self._fail(f"a comma or {closing}")
        self._depth -= 1
        return tuple(items)

    def _take(self, mark: str) -> bool:
        found = self._tokens[self._next][:2] == ("mark", mark)
        self._next += found
        return found

    def _fail(self, wanted: str) -> NoReturn:
        kind, text, at = self._tokens[self._next]
        found = "it ends" if kind == "end" else f"{shorten(text, 20)} is at character {at + 1}"
        advice = {
            "/": "; check that the file exists, and put a path in quotes",
            ".": "; put a path in quotes",
            ",": "; give each player by itself",
            "-": "; names use _ and chains use +",
            '"': "; that quote is not closed",
            "'": "; that quote is not closed",
        }.get(text, "")
        raise ArenaError(f"in the spec {shorten(self._spec)}, {found}: expected {wanted}{advice}")


def _expand(node: Any) -> list[Any]:
    """Every way to pick from the grids in a tree, up to one more than the limit."""
    return list(islice(_variants(node), MAX_GRID + 1))


def _variants(node: Any) -> Iterator[Any]:
    if isinstance(node, Grid):
        for value in node.values:
            yield from _expand(value)
    elif isinstance(node, Calls):
        yield from map(Calls, _expand(node.calls))
    elif isinstance(node, Call):
        yield from (Call(node.name, node.quoted, picked) for picked in _expand(node.arguments))
    elif isinstance(node, tuple):
        yield from product(*map(_expand, node))
    else:
        yield node
