"""Write files that are whole or absent."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.errors import RunFailed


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
