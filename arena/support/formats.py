"""What every stored file relies on: hashes that never change, and a format number."""

import hashlib
from pathlib import Path

from arena.errors import ArenaError, shorten


def short_hash(content: str | bytes) -> str:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:16]


def file_hash(path: Path) -> str:
    """As `short_hash` of its bytes, or empty if it cannot be read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError:
        return ""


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
