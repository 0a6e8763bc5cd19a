"""Write a recipe as a file's text."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import jinja2

from arena.engine.evaluation import PLUG_IN_SCALE
from arena.exporting.empty_cells import EmptyCellIndex
from arena.exporting.json_file import as_json, rounded
from arena.exporting.languages import Language
from arena.exporting.patterns import PatternIndex
from arena.exporting.recipe import WIN, Listed, MoveTable, Policy, Recipe, Search
from arena.game.board import Game
from arena.game.notation import has_numbered_columns
from arena.players.steps.simple import centre_cells, corner_cells

TEMPLATES = Path(__file__).with_name("templates")
WIDTH = 96
MAX_LITERAL = 60_000  # characters, as Java allows a string 65,535
MOST_KNOWN = 500_000  # positions in the transposition table of a search
_FORKS = {"fork", "block_fork"}
# A class cannot have a keyword's name, or hide one that the file uses.
_KEYWORDS = """abstract assert boolean break byte case catch char class const continue default do
double else enum extends false final finally float for goto if implements import instanceof int
interface long native new null package permits private protected public record return sealed short
static strictfp super switch synchronized this throw throws transient true try var void volatile
while yield _ Object"""


def source_of(recipe: Recipe, header: Sequence[str], language: Language, path: Path) -> str:
    if language.name == "json":
        return as_json(recipe, header)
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
    named = {step for step in recipe.steps if isinstance(step, str)}
    empty_cells = EmptyCellIndex.of(recipe.game, [search.evaluation for search in searches])
    has_patterns = any(search.evaluation.patterns for search in searches)

    def suffix(item: Policy | Search | Listed) -> str:
        """What tells it from the others of its kind, if there are any."""
        kinds: list[Sequence[object]] = [strategies, searches, recipe.exceptions]
        kind = next(each for each in kinds if item in each)
        return str(kind.index(item) + 1) if len(kind) > 1 else ""

    def table_name(item: Policy | Listed) -> str:
        return ("EXCEPTIONS" if isinstance(item, Listed) else "TABLE") + suffix(item)

    return (
        _environment()
        .get_template(f"{language.name}.jinja")
        .render(
            header=[line for paragraph in header for line in _comment_lines(paragraph)],
            game=recipe.game,
            recipe=recipe,
            only=only,
            has_cell_scores=any(search.evaluation.has_cell_scores for search in searches),
            has_leaf_scores=any(search.has_leaf_scores for search in searches),
            empty_cells=empty_cells,
            patterns=PatternIndex.of(recipe.game) if has_patterns else None,
            most_known=MOST_KNOWN,
            needs_seat=bool(recipe.lookups or recipe.utilities or has_patterns)
            or not only
            or "falls_to_me" in empty_cells.facts,
            has_threats=bool(searches or named & {"win", "block", *_FORKS}),
            tries_moves=bool(searches or named & _FORKS),
            prefers=bool(named - {"first"} or recipe.exceptions),
            liked_cells=_liked_cells(recipe.game, named),
            scale=PLUG_IN_SCALE,
            suffix=suffix,
            table_name=table_name,
            win=WIN,
            name=name,
            path=path,
            is_submission=has_numbered_columns(recipe.game),
            is_module=is_module(path),
        )
    )


def _liked_cells(game: Game, steps: set[str]) -> dict[str, list[int]]:
    """The fixed sets of cells that these steps need, by their names in the file."""
    liked = {}
    if "centre" in steps:
        liked["centre"] = centre_cells(game)
    if steps & {"corner", "opposite_corner"}:
        liked["corners"] = corner_cells(game)
    return liked


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "entries": _entries,
        "literals": _literals,
        "rounded": rounded,
        "rows": _rows,
        "camel": _camel_case,
    }
    return environment


def _comment_lines(text: str) -> list[str]:
    """In ASCII, with nothing that could end a comment or a page's script in any language."""
    escaped = json.dumps(text)[1:-1].replace('\\"', '"').replace("<", "\\u003c")
    return textwrap.wrap(escaped, WIDTH, break_long_words=False, break_on_hyphens=False) or [""]


def _rows(numbers: Sequence[int], suffix: str = "") -> list[str]:
    """A long list of numbers, as lines of code that each end in a comma."""
    return textwrap.wrap(" ".join(f"{number}{suffix}," for number in numbers), WIDTH - 20)


def _camel_case(name: str) -> str:
    return re.sub("_(.)", lambda found: found[1].upper(), name)


def _entries(table: MoveTable) -> list[str]:
    """Such as X...O...X:1,3."""
    return [f"{cells}:{','.join(map(str, moves))}" for cells, moves in table.items()]


def _literals(words: Sequence[object]) -> Iterator[list[str]]:
    """Lines of these, in groups that each fit in a string literal."""
    text = " ".join(map(str, words))
    group, length = list[str](), 0
    for line in textwrap.wrap(text, WIDTH - 14, break_long_words=False, break_on_hyphens=False):
        if (length := length + len(line) + 1) > MAX_LITERAL:
            yield group
            group, length = [], len(line) + 1
        group.append(line)
    yield group
