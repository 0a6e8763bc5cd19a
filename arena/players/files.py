"""A file of data as an argument of a step. Its text travels with the player to every worker."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from arena.errors import ArenaError, shorten
from arena.support.formats import short_hash
from arena.support.reading import read_text

MAX_BYTES = 500_000_000


@dataclass(frozen=True)
class DataFile:
    """Two are equal if their texts are, wherever they are kept."""

    path: Path = field(compare=False)
    text: str = field(repr=False)

    @property
    def fingerprint(self) -> str:
        return short_hash(self.text)


def takes_file(name: str, value: Any) -> DataFile:
    if isinstance(value, DataFile):
        return value
    if not isinstance(value, str | os.PathLike):
        raise ArenaError(f"{name} must be a path in quotes, not {shorten(value)}")
    return DataFile(Path(value), read_text(Path(value), MAX_BYTES))
