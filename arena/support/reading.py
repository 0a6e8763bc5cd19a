"""Read text as people save it."""

import ast
import json
import logging
import re
import textwrap
import warnings
from contextlib import suppress
from pathlib import Path

from arena.errors import ArenaError

MAX_TEXT_BYTES = 1_000_000
MAX_SOURCE_BYTES = 20_000_000  # as code may hold its weights
NOTEBOOK = ".ipynb"
PYTHON_SUFFIXES = ".py", NOTEBOOK
_MAGIC = re.compile(r"^([ \t]*)[%!](?![= ]).*", re.MULTILINE)
_CODING_COMMENT = re.compile(rb"(?:.*\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)")  # PEP 263
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # it warns of an empty file


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """A config or source file in UTF-8, UTF-16 or Windows-1252, with any line ending."""
    return _decode(_read_bytes(path, limit), "utf-8")


def read_python(path: Path) -> str:
    """As `read_text`, or in the encoding that a `coding` comment declares. Or a notebook's code."""
    if path.suffix.lower() == NOTEBOOK:
        return _code_of_notebook(path)
    data = _read_bytes(path, MAX_SOURCE_BYTES)
    declared = _CODING_COMMENT.match(data)
    return _decode(data, declared[1].decode() if declared else "utf-8")


def _code_of_notebook(path: Path) -> str:
    try:
        cells = json.loads(read_text(path, MAX_SOURCE_BYTES))["cells"]
        texts = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError):
        raise ArenaError(f"{path} is no notebook that Jupyter has saved") from None
    return "".join(f"{_as_python(text)}\n" for text in texts)


def _as_python(cell: str) -> str:
    """Without IPython's own commands. A cell that is still no Python is commented out."""
    for text in (cell, _MAGIC.sub(r"\1pass", cell)):
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            ast.parse(text)
            return text
    return textwrap.indent(cell, "# ")


def _read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise ArenaError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if len(data) > limit:
        raise ArenaError(f"{path} is larger than the limit of {limit:,} bytes")
    return data


def _decode(data: bytes, encoding: str) -> str:
    """A byte order mark wins, and then the first encoding that fits."""
    from bs4 import UnicodeDammit  # slow to import, and most commands read no user's file

    text = UnicodeDammit(data, user_encodings=[encoding, "cp1252"]).unicode_markup
    return re.sub(r"\r\n?", "\n", text or "")
