"""Parse TOML as people type it, and say what is wrong with it."""

import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.errors import ArenaError

STRAIGHT_QUOTES = str.maketrans("“”„‘’\u00a0", '"""\'\' ')


def parse_toml(text: str, path: Path) -> dict[str, Any]:
    """TOML, also after a word processor has curled its quotes."""
    try:
        with suppress(tomllib.TOMLDecodeError):
            return tomllib.loads(text)
        return tomllib.loads(text.translate(STRAIGHT_QUOTES))
    except RecursionError:
        raise ArenaError(f"{path} is nested too deeply") from None
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].strip()[:80] if place else ""
        raise ArenaError(
            f"{path} is not valid TOML: {error}" + (f": {line} ({_advice(line)})" if line else "")
        ) from None


def _advice(line: str) -> str:
    key, _, value = (part.strip() for part in line.partition("="))
    if "\0" in line:
        return "save the file as UTF-8"
    if "\\" in value:
        return "put a path with \\ in 'single' quotes"
    if value.lower() in ("true", "false"):
        return "write true or false, in small letters"
    if re.fullmatch("[0-9][0-9,.' ]*", value):
        return "write a number as 1000 or 0.5"
    if value and not re.fullmatch(r"[\w.-]+|[\"'].*", key, re.ASCII):
        return "a name with a space or an accent needs quotes"
    return "write each setting once, as key = value, with text in quotes"
