"""Write a recipe as a file's text."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from arena.exporting.languages import Language
from arena.exporting.recipe import WIN, Recipe, Search, Strategy, Table
from arena.game.notation import has_numbered_columns
from arena.game.position import SEATS

FORMAT = 1  # of the JSON
TEMPLATES = Path(__file__).with_name("templates")
WIDTH = 96
MAX_LITERAL = 60_000  # characters, as Java allows a string 65,535
# A class cannot have a keyword's name, or hide one that the file uses.
_KEYWORDS = """abstract assert boolean break byte case catch char class const continue default do
double else enum extends false final finally float for goto if implements import instanceof int
interface long native new null package permits private protected public record return sealed short
static strictfp super switch synchronized this throw throws transient true try var void volatile
while yield _ Object"""


def source_of(recipe: Recipe, header: Sequence[str], language: Language, path: Path) -> str:
    if language.name == "json":
        return _as_json(recipe, header)
    return _render(recipe, header, language, path, class_name(language, path))


def class_name(language: Language, path: Path) -> str:
    """The file's own name, where that can be a class's."""
    name = path.stem if language.name == "java" else path.stem[:1].upper() + path.stem[1:]
    code = re.sub(r"(//|/\*| \* ).*", "", (TEMPLATES / f"{language.name}.jinja").read_text())
    taken = {*_KEYWORDS.split(), *re.findall(r"\b[A-Z]\w*|java", code)}
    return name if re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) and name not in taken else "Bot"


def is_module(path: Path) -> bool:
    """Whether Node takes a file for an ES module. For .js, the nearest package.json says."""
    if path.suffix != ".js":
        return path.suffix == ".mjs"
    for folder in path.resolve().parents:
        with suppress(OSError, ValueError, AttributeError):
            return bool(json.loads((folder / "package.json").read_bytes()).get("type") == "module")
    return False


def _render(
    recipe: Recipe, header: Sequence[str], language: Language, path: Path, name: str
) -> str:
    strategies, searches = recipe.strategies, recipe.searches
    only = strategies[0] if len(strategies) == 1 else None

    def suffix(item: Strategy | Search) -> str:
        """What tells it from the others of its kind, if there are any."""
        kind: Sequence[object] = searches if isinstance(item, Search) else strategies
        return next(str(n) for n, each in enumerate(kind, 1) if each is item) * (len(kind) > 1)

    return (
        _environment()
        .get_template(f"{language.name}.jinja")
        .render(
            header=[line for paragraph in header for line in _comment_lines(paragraph)],
            game=recipe.game,
            recipe=recipe,
            only=only,
            has_forks=any(search.danger for search in searches),
            has_parity=any(search.my_threats or search.their_threats for search in searches),
            has_threats=bool(searches) or any(step in recipe.steps for step in ("win", "block")),
            suffix=suffix,
            win=WIN,
            name=name,
            path=path,
            is_submission=has_numbered_columns(recipe.game),
            is_module=is_module(path),
        )
    )


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"literals": _literals, "rounded": _rounded}
    return environment


def _comment_lines(text: str) -> list[str]:
    """In ASCII, with nothing that could end a comment or a page's script in any language."""
    escaped = json.dumps(text)[1:-1].replace('\\"', '"').replace("<", "\\u003c")
    return textwrap.wrap(escaped, WIDTH, break_long_words=False, break_on_hyphens=False) or [""]


def _rounded(chance: float) -> float:
    return float(f"{chance:.15g}")  # 1 - 0.8 is 0.19999999999999996


def _literals(table: Table) -> Iterator[list[str]]:
    """Lines of entries such as X...O...X:1,3, in groups that each fit in a string literal."""
    entries = " ".join(f"{cells}:{','.join(map(str, moves))}" for cells, moves in table.items())
    group, length = list[str](), 0
    for line in textwrap.wrap(entries, WIDTH - 14, break_long_words=False):
        if (length := length + len(line) + 1) > MAX_LITERAL:
            yield group
            group, length = [], len(line) + 1
        group.append(line)
    yield group


def _as_json(recipe: Recipe, header: Sequence[str]) -> str:
    def branch(chance: float, strategy: Strategy, side: int) -> dict[str, Any]:
        if strategy.steps is None:
            entries = strategy.table.items()
            own = {key: moves for key, moves in entries if len(key.replace(".", "")) % 2 == side}
            return {"chance": _rounded(chance), "table": own}
        steps = [{"minimax": vars(s)} if isinstance(s, Search) else s for s in strategy.steps]
        return {"chance": _rounded(chance), "steps": steps}

    game = recipe.game
    content = {
        "about": [paragraph for paragraph in header if paragraph],
        "format": FORMAT,
        "board": game.name,
        "shape": game.shape,
        "k": game.k,
        "gravity": game.gravity,
        "seats": {
            SEATS[side]: [branch(*each, side) for each in seat]
            for side, seat in enumerate(recipe.seats)
        },
    }
    # Each list of numbers goes on one line. No string has a line break in it.
    text = json.dumps(content, indent=1)
    return re.sub(r"\[\n[-\d,\s]+\]", lambda found: json.dumps(json.loads(found[0])), text) + "\n"
