"""Go on with a stored run only if its players are still what they were.

A run's identity covers specs and sources. For the rest, run.json has three more keys:

    files    by player, a hash of each file or library that its code names
    read     by player and path, a hash of each data file that its Python may have opened
    outputs  the names of data files that changed while it ran, and so are the players' own work

No list of files is whole, so the players are also asked again about some of what is stored.
"""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.outside.dependencies import changed, files_of, hashes_for
from arena.outside.mentions import is_code
from arena.outside.plugins.live import LiveCode
from arena.players.player import Player
from arena.support import invocation
from arena.support.formats import file_hash
from arena.support.notices import notice
from arena.support.paths import RESULTS, is_file, relative_path
from arena.tournament.store.manifest import (
    Manifest,
    OtherRun,
    claim,
    folder_name,
    read_manifest,
    write_manifest,
)
from arena.tournament.store.stops import with_command
from arena.workers.pool import Workers

_PREFIXES = {"tournament": "run", "tuning": "tune", "learning": "learn"}
_HOW_TO_GROW = (
    "Or keep its settings and one of its players, and add others. A player that has changed needs "
    "a new name, as in -p v2=SPEC"
)


@dataclass(frozen=True)
class Run:
    kind: str
    identity: dict[str, Any]
    players: Mapping[str, Player]
    workers: Workers  # which have been started
    # Says how the players now differ from what a folder holds, if they do.
    ask_again: Callable[[Path], str | None]
    may_grow: bool = False  # whether it may add its players to a folder that has others


def default_folder(kind: str, identity: dict[str, Any]) -> Path:
    return RESULTS / folder_name(_PREFIXES[kind], identity)


@contextmanager
def opened(run: Run, folder: Path | None) -> Iterator[tuple[Path, Manifest]]:
    """Lock the folder, and give its manifest so far.

    With no folder, it is the first of those named from the identity that is new, or holds this run.
    """
    with ExitStack() as stack:
        first = default_folder(run.kind, run.identity)
        for number in count(1):
            tried = folder or (first if number == 1 else first.with_name(f"{first.name}-{number}"))
            try:
                manifest = stack.enter_context(_guarded(run, tried))
                break
            except OtherRun as other:
                if run.may_grow:
                    raise ArenaError(f"{other}. {_HOW_TO_GROW}") from None
                if folder:
                    raise
                notice(f"{tried} is not used, as {other.difference}.")
        # Another process would lack a function that was defined in this one.
        codes = (term.definition.code for player in run.players.values() for term in player.walk())
        is_live = any(isinstance(code, LiveCode) for code in codes)
        yield tried, with_command(manifest, tried, () if is_live else invocation.current())


@contextmanager
def _guarded(run: Run, folder: Path) -> Iterator[Manifest]:
    with claim(folder, run.kind, run.identity, run.may_grow) as manifest:
        if not (players := {name: p for name, p in run.players.items() if p.has_users_code}):
            yield manifest
            return
        files, started = _Files(players, folder), time.time_ns()
        hashes = {name: hashes_for(player) for name, player in players.items()}
        if is_file(folder / "run.json"):
            answer = run.ask_again(folder)
            manifest["outputs"] = files.outputs(manifest, started)
            if difference := files.difference(manifest, hashes) or answer:
                raise OtherRun(folder, difference)
        stored = manifest.get("files", {})  # which may have the libraries of other systems
        manifest["files"] = stored | {name: stored.get(name, {}) | hashes[name] for name in players}
        try:
            yield manifest
        finally:
            with suppress(ArenaError):  # that would hide whatever has gone wrong already
                files.note_use(run.workers.files_read, started, hashes)


@dataclass
class _Files:
    players: dict[str, Player]
    folder: Path

    def __post_init__(self) -> None:
        self._stamps = self._stamps_now()

    def outputs(self, manifest: Manifest, started: int, read: set[Path] | None = None) -> list[str]:
        """With those that have been written since this was made, at `started`."""
        now = self._stamps_now()
        written = [path for path in now if now[path] != self._stamps.get(path)]
        written += [path for path in read or () if is_file(path) and _stamp(path)[0] >= started]
        names = {path.name for path in written if not is_code(path)}
        return sorted({*manifest.get("outputs", []), *names})

    def difference(self, manifest: Manifest, hashes: dict[str, dict[str, str]]) -> str | None:
        outputs = manifest["outputs"]
        for player, new in hashes.items():
            old = manifest.get("files", {}).get(player, new)
            if names := [name for name in changed(old, new) if name not in outputs]:
                return f"{names[0]}, which the player {player} uses, has changed since"
        for player in self.players:
            for place, old in manifest.get("read", {}).get(player, {}).items():
                path = self.folder.resolve() / place
                if path.name not in outputs and file_hash(path) not in (old, ""):  # or it has moved
                    return f"{path.name}, which one of its players reads, has changed since"
        return None

    def note_use(self, read: set[Path], started: int, hashes: dict[str, dict[str, str]]) -> None:
        manifest = read_manifest(self.folder)
        by_player = manifest.setdefault("read", {})
        for path in sorted(filter(is_file, read)):
            # Players share a process, so a file that none of them names may be anyone's.
            naming = [name for name in self.players if path.name in hashes[name]]
            place, now = relative_path(path, self.folder), file_hash(path)
            for player in naming or self.players:
                by_player.setdefault(player, {}).setdefault(place, now)
        write_manifest(self.folder, manifest | {"outputs": self.outputs(manifest, started, read)})

    def _stamps_now(self) -> dict[Path, tuple[int, int]]:
        with suppress(ArenaError, OSError):  # a program has been removed meanwhile
            return {path: _stamp(path) for p in self.players.values() for path in files_of(p)}
        return {}


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size
