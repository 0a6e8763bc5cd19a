"""report.html: one page, with its style, script and charts inside it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from inspect import getmembers, isfunction
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import jinja2
from markupsafe import Markup, escape

from arena import __version__
from arena.analysis.elo import plus_minus
from arena.errors import counted
from arena.game import drawing, naming
from arena.game.board import column_name
from arena.reports import figures
from arena.support.escaping import printable

FILE = "report.html"
MAX_BYTES = 2_000_000
_LONGEST_TEXT = 4000
_MOST_LINKS = 12


class Stop(NamedTuple):
    """Why a job is unfinished, and how to go on with it."""

    why: str
    command: str = ""  # that goes on with it, if one is known
    folder: str = ""  # in which to give that


@dataclass(frozen=True)
class Page:
    """What every report has. Paths are from the page, so that it holds none of the user's."""

    title: str
    links: Mapping[str, str] = field(default_factory=dict)
    stop: Stop | None = None
    runs: Sequence[str] = (".",)  # the folders that hold its games. A table has none.
    id_step: int = 0  # with several, the ids of each are raised by this much over the one before


def moved(html: str, home: str) -> str:
    """A copy of a page for another folder. `home` is the path from there to its own."""
    return html.replace('<body data-home="."', f'<body data-home="{escape(home)}"', 1)


def links_from(folder: Path) -> dict[str, str]:
    """By name, the reports of the run that holds this one, and of the runs that it holds."""
    here = folder.resolve()
    links = {here.parent.name: f"../{FILE}"} if (here.parent / "run.json").is_file() else {}
    for inside in sorted(here.glob(f"*/{FILE}"))[:_MOST_LINKS]:
        links[inside.parent.name] = f"{quote(bytes(Path(inside.parent.name)))}/{FILE}"
    return links


def small_enough(page: Callable[[int], str]) -> str:
    """The fullest page that fits. `page` takes the length at which to cut every list."""
    most = 256
    while len((html := page(most)).encode()) >= MAX_BYTES and most > 1:
        most //= 2
    return html


def render(template: str, **context: object) -> str:
    return _templates().get_template(template).render(context, version=__version__)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_harmless,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # a template is compiled for one use, so optimising it loses time
    )
    # Each function of `figures` is a filter under its own name.
    templates.filters.update(getmembers(figures, isfunction), counted=counted, commas="{:,}".format)
    templates.globals.update(plus_minus=plus_minus, layers=drawing.layers, column_name=column_name)
    templates.filters.update(board_title=naming.title, common_name=naming.common_name)
    templates.filters.update(rules=naming.rules_of)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates


def _harmless(value: object) -> object:
    """Users' text, with no control characters and of a bounded length."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(figures.clipped(value, _LONGEST_TEXT))
    return value
