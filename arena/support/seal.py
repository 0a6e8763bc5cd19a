"""A checksum within a file that arena writes, which shows whether anyone has edited it."""

import re
from contextlib import suppress
from pathlib import Path

from arena.errors import ArenaError
from arena.support.formats import short_hash
from arena.support.reading import MAX_SOURCE_BYTES, read_text

_LABEL = "Checksum of the unedited file: "
BLANK_SEAL = _LABEL + "0" * len(short_hash(""))
_SEAL = re.compile(_LABEL + "[0-9a-f]+")


def sealed(text: str) -> str:
    """A text that holds BLANK_SEAL, with that filled in."""
    return text.replace(BLANK_SEAL, _LABEL + short_hash(text), 1)


def is_unedited(path: Path) -> bool:
    """Another encoding or other line endings are no edit."""
    with suppress(ArenaError):
        text = read_text(path, MAX_SOURCE_BYTES)
        blank, seals = _SEAL.subn(BLANK_SEAL, text, 1)
        return bool(seals) and sealed(blank) == text
    return False
