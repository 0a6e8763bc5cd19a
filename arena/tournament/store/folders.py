"""Tell apart two programs that have one command and different folders.

A run's identity names no folder, so that a project can move. So for each program, run.json also has
a note of its folder, with two hashes: `named`, of the code that its command names, and `code`, of
all the code in the folder. A program that is still where it was is the same if `named` is. One that
is somewhere else is the same only if `code` is.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, cast

from arena.errors import ArenaError
from arena.outside.bots import SOURCE_SUFFIXES, Bot, folder_of, on_disk
from arena.players.player import Player
from arena.support.formats import short_hash
from arena.support.paths import is_file, is_folder, relative_path

MAX_FILES = 2_000  # that are looked at in one folder
MAX_BYTES = 2**20  # that are read from one file
_CODE = {*SOURCE_SUFFIXES, ".c", ".cc", ".class", ".cpp", ".cs", ".h", ".hs", ".kt", ".rs"}
_SETTINGS = {".cfg", ".ini", ".json", ".toml", ".yaml", ".yml"}

Folders = dict[str, list[dict[str, Any]]]  # by player, a note for each of its bots


def folders_of(players: Mapping[str, Player]) -> Folders:
    found: Folders = {}
    for name, player in players.items():
        for term in on_disk(player):
            modules = cast(Bot, term.definition).modules(term)
            note = _note(folder_of(term), modules, is_its_own="cwd" in term.arguments)
            found.setdefault(name, []).append(note)
    return found


def with_folders(run: Path, manifest: dict[str, Any], folders: Folders) -> dict[str, Any]:
    """The manifest with these folders noted, unless it holds the games of other ones."""
    placed: Folders = {}
    for name, notes in folders.items():
        placed[name] = [n | {"from_run": relative_path(Path(n["path"]), run)} for n in notes]
        stored = manifest.get("folders", {}).get(name) or _from_spec(manifest, name, notes)
        for old, new in zip(stored, placed[name], strict=False):
            if not _is_same(old, new):
                change = f"ran other code, in {old['path']}, than there is in {new['path']}"
                if old["path"] == new["path"]:
                    change = "has been edited since"
                raise ArenaError(
                    f"{run} holds another run: its {name} {change}. Name another --out"
                )
    return manifest | {"folders": placed} if placed else manifest


def _is_same(old: dict[str, Any], new: dict[str, Any]) -> bool:
    """Are two notes of one program?"""
    is_in_place = old["path"] == new["path"] or old.get("from_run") == new["from_run"]
    if is_in_place or None in (old["code"], new["code"]):
        return bool(old["named"] == new["named"])
    # A program may write to such files, so they count only between two folders that are both here.
    places = (Path(note["path"]) for note in (old, new))
    settings = {_hash(place, _files(place, _SETTINGS)) for place in places if is_folder(place)}
    return old["code"] == new["code"] and len(settings) == 1


def _from_spec(manifest: dict[str, Any], name: str, notes: list[Any]) -> Iterator[dict[str, Any]]:
    """For a run with no notes: the folders that its spec names, as long as they are there."""
    specs = {"tuned": manifest.get("result", {}).get("player", "")}
    specs |= {row["player"]: row["spec"] for row in manifest.get("roster", [])}
    places = map(Path, re.findall(r'\bcwd="([^"]*)"', specs.get(name, "")))
    for place, new in zip(places, notes, strict=False):
        yield _note(place, new["modules"]) if is_folder(place) else new


def _note(folder: Path, modules: Iterable[str], is_its_own: bool = True) -> dict[str, Any]:
    """Describe a bot's folder. One with no folder of its own may be run from anywhere, among code
    that is not its, and so has no `code`."""
    folder, modules, named = folder.resolve(), list(modules), list[Path]()
    for module in modules:
        path = folder.joinpath(*module.split("."))
        named += [*(Path(f"{path}{suffix}") for suffix in _CODE), *_files(path, _CODE)]
    return {
        "path": str(folder),
        "modules": modules,
        "named": _hash(folder, named),
        "code": _hash(folder, _files(folder, _CODE)) if is_its_own else None,
    }


def _files(folder: Path, suffixes: set[str]) -> Iterator[Path]:
    def visible() -> Iterator[Path]:
        for place, folders, files in os.walk(folder):
            if "run.json" in files or "pyvenv.cfg" in files:
                folders[:] = files = []
            folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
            yield from (Path(place, name) for name in sorted(files) if not name.startswith("."))

    return (path for path in islice(visible(), MAX_FILES) if path.suffix.lower() in suffixes)


def _hash(folder: Path, paths: Iterable[Path]) -> str:
    hashes = []
    for path in filter(is_file, paths):
        with suppress(OSError), path.open("rb") as file:
            hashes.append((path.relative_to(folder).as_posix(), short_hash(file.read(MAX_BYTES))))
    return short_hash(str(sorted(hashes)))
