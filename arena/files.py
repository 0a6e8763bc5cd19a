"""Read text as people save it, and write files that are whole or absent."""

import hashlib
import json
import logging
import os
import re
import tokenize
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from arena.errors import ArenaError, RunFailed, shorten

MAX_TEXT_BYTES = 1_000_000
STRAIGHT_QUOTES = str.maketrans("“”„‘’\u00a0", '"""\'\' ')
_ANY_BYTES = "latin-1"  # the encoding that fits what is not text

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # it warns of an empty file


def as_path(name: str, value: Any) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise ArenaError(f"{name} must be a path, not {shorten(value)}")
    return Path(value)


def relative_path(path: Path, start: Path) -> str:
    """As it is stored: with /, which every system reads."""
    with suppress(ValueError):  # no relative path leads to another drive
        return Path(os.path.relpath(path.resolve(), start.resolve())).as_posix()
    return path.resolve().as_posix()


def locate(base: Path, written: str) -> Path:
    """A path as it was written, also with ~ or with the backslashes of Windows."""
    with suppress(OSError, ValueError, RuntimeError):
        path = base / Path(written).expanduser()
        return path if path.exists() else base / Path(written.replace("\\", "/")).expanduser()
    return base / written


# Unlike pathlib's, these are False for text that is too long to be a path.
is_file, is_folder = os.path.isfile, os.path.isdir


def read_text(path: Path) -> str:
    """A config or source file in UTF-8, UTF-16 or Windows-1252, with any line ending."""
    return _decode(_read_bytes(path), path)


def read_python(path: Path) -> str:
    """As `read_text`, or in the encoding that the file declares in a `coding` comment."""
    data, declared = _read_bytes(path), "utf-8"
    with suppress(SyntaxError):  # Python knows no such encoding
        lines = data.decode("ascii", "ignore").encode().splitlines(keepends=True)
        declared, _ = tokenize.detect_encoding(iter(lines).__next__)
    return _decode(data, path, None if declared == "utf-8" else declared)


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_TEXT_BYTES + 1)
    except (OSError, ValueError) as error:
        raise ArenaError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if len(data) > MAX_TEXT_BYTES:
        raise ArenaError(f"{path} is larger than the limit of {MAX_TEXT_BYTES:,} bytes")
    return data


def _decode(data: bytes, path: Path, declared: str | None = None) -> str:
    """The first encoding that fits is used. Guessing by statistics would misread short files."""
    from bs4 import UnicodeDammit  # slow to import, and most commands read no user's file

    encodings = [declared or json.detect_encoding(data), "cp1252", _ANY_BYTES]
    decoded = UnicodeDammit(data, user_encodings=encodings)
    if decoded.original_encoding == _ANY_BYTES:
        raise ArenaError(f"{path} is not text: save it as UTF-8")
    return re.sub(r"\r\n?", "\n", decoded.unicode_markup or "")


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
    if "\\" in value:
        return "put a path with \\ in 'single' quotes"
    if value.lower() in ("true", "false"):
        return "write true or false, in small letters"
    if re.fullmatch("[0-9][0-9,.' ]*", value):
        return "write a number as 1000 or 0.5"
    if value and not re.fullmatch(r"[\w.-]+|[\"'].*", key, re.ASCII):
        return "a name with a space or an accent needs quotes"
    return "write each setting once, as key = value, with text in quotes"


@contextmanager
def disk_errors(path: Path) -> Iterator[None]:
    """Turn a full or read-only disk into a message."""
    try:
        yield
    except OSError as error:
        raise RunFailed(
            f"cannot write {path}: {error.strerror or error}. What was stored before is safe; "
            "fix that and give the same command again"
        ) from None


def write_file(path: Path, data: bytes | str) -> None:
    # The leading dot hides an unfinished file from pandas.read_parquet.
    unfinished = path.with_name(f".{path.name}.tmp")
    with disk_errors(path):
        try:
            with unfinished.open("wb") as file:
                file.write(data.encode(errors="replace") if isinstance(data, str) else data)
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)


def short_hash(content: str | bytes) -> str:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:16]


def check_format(found: object, known: int, path: Path) -> None:
    """Refuse a stored file that a later version wrote."""
    if not isinstance(found, int) or found < 1:
        raise ArenaError(
            f"{path} has format {shorten(found)}, which is no version number: it is damaged, "
            "or not arena's"
        )
    if found > known:
        raise ArenaError(
            f"{path} has format {found}, and this arena reads up to {known}: upgrade arena"
        )
