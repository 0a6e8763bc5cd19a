"""What a player knows of a user's function, which may be in a file or in this process."""

from pathlib import Path
from typing import Any, Protocol


class Code(Protocol):
    def load(self, owner: str = "") -> Any:
        """The function. Each owner gets a copy of its own, where there can be copies."""

    @property
    def path(self) -> Path | None:
        """A file in which a spec can find it."""

    @property
    def fingerprint(self) -> str:
        """A hash that changes when it does."""

    @property
    def is_found_by_name(self) -> bool:
        """Whether a spec in this process needs no path for it."""
