"""The scripts of a file or of a page, as Node is to run them."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote, urlsplit

from tree_sitter import Node

from arena.errors import ArenaError
from arena.outside.bots.functions.source.outline import (
    FUNCTIONS,
    Outline,
    ancestors,
    field,
    inside,
    text_of,
)
from arena.outside.bots.functions.source.phases import load_handlers, outer_functions
from arena.support.paths import is_file
from arena.support.reading import MAX_SOURCE_BYTES, read_text

PAGES = ".html", ".htm"
SUFFIXES = ".js", ".mjs", ".cjs", *PAGES
# Through it the host reaches all that the bot's function can, exported or not.
HOOK = ";globalThis.arenaEvaluate = (arenaText) => eval(arenaText);"
_PICK = re.compile(
    r"Math\.floor\( *(?:Math\.random\(\) *\* *([\w$.]+)|([\w$.]+) *\* *Math\.random\(\)) *\)"
)
# These need a real page.
_LIBRARY = re.compile(r"jquery|bootstrap|^p5\.|\.min\.js$", re.IGNORECASE)
_TYPES = "", "text/javascript", "application/javascript", "module"


@dataclass(frozen=True)
class Script:
    path: Path
    text: str  # with each line at its number in that file
    kind: str  # commonjs, module, or classic for a page's
    left_out: frozenset[int] = frozenset()  # lines, from 0

    def as_run(self, name: str, variables: Collection[str]) -> dict[str, str]:
        """For the host: with the hook, arena to make its picks, and `variables` not constant."""
        outline = Outline(self.text, is_python=False)
        edits = [(n.start_byte, n.end_byte, _blank(n)) for n in self._statements_left_out(outline)]
        for node in (n for n in inside(outline.root) if n.type == "lexical_declaration"):
            names = (field(each, "name") for each in node.named_children)
            if any(name and text_of(name) in variables for name in names):
                edits.append((node.start_byte, node.children[0].end_byte, "let"))
        starts = map(_first_statement_in, self._blocks_to_hook(outline, name))
        edits += [(start, start, HOOK) for start in starts]
        data, done = b"", 0
        for start, end, new in sorted(edits):
            if start >= done:
                data, done = data + self._bytes[done:start] + new.encode(), end
        text = _PICK.sub(r"arenaPick(\1\2)", (data + self._bytes[done:]).decode())
        return {"file": str(self.path), "kind": self.kind, "text": text}

    def without_statement_at(self, line: int) -> "Script | None":
        """If that line is of its set-up, and not within a function that the set-up calls."""
        outline = Outline(self.text, is_python=False)
        words = (node for node in inside(outline.root) if not node.named_children)
        first = next((word for word in words if word.end_point.row >= line), None)
        found = [lines for lines in map(_lines_of, _set_up_statements(outline)) if line in lines]
        if (
            not (found and first and _is_in_set_up(first, load_handlers(outline)))
            or line in self.left_out
        ):
            return None
        return replace(self, left_out=self.left_out | {*min(found, key=len)})

    @property
    def _bytes(self) -> bytes:
        return self.text.encode(errors="replace")

    def _statements_left_out(self, outline: Outline) -> list[Node]:
        statements = _set_up_statements(outline) if self.left_out else []
        return [each for each in statements if self.left_out >= {*_lines_of(each)}]

    def _blocks_to_hook(self, outline: Outline, name: str) -> list[Node]:
        """The hook that is run last counts, so that is the one beside the function if it can be."""
        outer = (n for each in outline.named(name)[-1:] for n in ancestors(each))
        blocks = [n for n in outer if n.type in ("program", "statement_block")][:1]
        return list(dict.fromkeys([outline.root, *blocks] if self.kind == "commonjs" else blocks))


def scripts_of(path: Path) -> tuple[list[Script], list[str]]:
    """In their order, and the addresses of those that a page has and arena does not run."""
    text = read_text(path, MAX_SOURCE_BYTES)
    if path.suffix.lower() not in PAGES:
        is_module = path.suffix.lower() == ".mjs" or _has_module_syntax(text)
        return [Script(path, text, "module" if is_module else "commonjs")], []
    from bs4 import BeautifulSoup  # slow to import

    page, scripts, missing = BeautifulSoup(text, "html.parser"), list[Script](), list[str]()
    for tag in page.find_all("script"):
        address, type_ = str(tag.get("src", "")), str(tag.get("type", "")).lower()
        kind, url = "module" if type_ == "module" else "classic", urlsplit(address)
        file = path.parent / unquote(url.path).lstrip("/")
        if type_ not in _TYPES:
            continue
        if not address:
            scripts.append(Script(path, "\n" * ((tag.sourceline or 1) - 1) + tag.text, kind))
        elif url.netloc or _LIBRARY.search(file.name) or not is_file(file):
            missing.append(address)
        else:
            scripts.append(Script(file.resolve(), read_text(file, MAX_SOURCE_BYTES), kind))
    if page.body and (handler := page.body.get("onload")):
        line = "\n" * ((page.body.sourceline or 1) - 1)
        scripts.append(Script(path, f"{line}window.onload = () => {{ {handler} }};", "classic"))
    return sorted(scripts, key=lambda script: script.kind == "module"), missing


def has_p5(addresses: list[str]) -> bool:
    """Is p5.js among them? It gives a sketch functions such as `max` and `random`."""
    return any(re.search(r"\bp5(\.min)?\.js($|\?)", address) for address in addresses)


def pages_with(path: Path) -> Iterator[Path]:
    """Those near a script that load it along with others."""
    for page in sorted([*path.parent.glob("*.htm*"), *path.parent.parent.glob("*.htm*")]):
        with suppress(ArenaError):
            scripts, _ = scripts_of(page)
            if scripts[1:] and path.resolve() in (script.path for script in scripts):
                yield page


def _has_module_syntax(text: str) -> bool:
    statements = Outline(text, is_python=False).root.named_children
    return "import.meta" in text or any(re.match("(im|ex)port_", each.type) for each in statements)


def _is_in_set_up(node: Node, handlers: list[Node]) -> bool:
    """Is it run with its file, or when its page has loaded?"""
    return all(function in handlers for function in outer_functions(node))


def _set_up_statements(outline: Outline) -> list[Node]:
    """But for definitions, which are never left out."""
    handlers = load_handlers(outline)
    bodies = (field(node, "body") for node in inside(outline.root) if node.type in FUNCTIONS)
    blocks = [b for b in bodies if b and b.type == "statement_block" and _is_in_set_up(b, handlers)]
    statements = (each for block in (outline.root, *blocks) for each in block.named_children)
    return [each for each in statements if not re.search("(function|class)_decl", each.type)]


def _first_statement_in(block: Node) -> int:
    """Where it starts, after any "use strict"."""
    for node in block.named_children:
        if node.type not in ("comment", "hash_bang_line") and text_of(node)[0] not in "\"'":
            return node.start_byte
    return block.end_byte


def _lines_of(node: Node) -> range:
    return range(node.start_point.row, node.end_point.row + 1)


def _blank(statement: Node) -> str:
    return ";" + "\n" * (len(_lines_of(statement)) - 1)
