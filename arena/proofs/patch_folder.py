"""The folder of a patch: holes.csv, and a best.toml that plays it."""

import csv
import io
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.engine.holes import Hole
from arena.errors import ArenaError
from arena.game.board import Game
from arena.game.position import SEATS
from arena.players.files import DataFile
from arena.players.player import Player
from arena.proofs.mistakes import kind_of
from arena.support.formats import file_hash, short_hash
from arena.support.paths import is_file
from arena.support.writing import disk_errors, write_file

HOLES, BEST = "holes.csv", "best.toml"
COLUMNS = "seat", "position", "ply", "moves", "played", "safe", "move", "kind", "chance"
_HASHES = ".patch.json"


def row_of(hole: Hole) -> tuple[Any, ...]:
    """Its value for each of the COLUMNS."""
    ply = len(hole.moves)
    place = SEATS[ply % 2], hole.cells, ply + 1, hole.moves
    return *place, hole.played, hole.safe, hole.move, kind_of(hole), hole.chance


def _as_csv(game: Game, holes: Sequence[Hole]) -> str:
    def values(hole: Hole) -> Iterator[Any]:
        for value in row_of(hole):
            yield " ".join(map(str, value)) if isinstance(value, list) else value
        yield from ("yes" if hole.is_mirrored else "no", game.name)

    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow([*COLUMNS, "mirrored", "board"])
    writer.writerows(map(values, holes))
    return text.getvalue()


class PatchFolder:
    """A file is replaced only if it is as a patch wrote it. A hidden file has the hashes."""

    def __init__(self, path: Path, player: Player, names: Sequence[str] = (HOLES, BEST)) -> None:
        """`names` are the files to be written. They are checked now, so that no work is wasted."""
        self.path, self._hashes = path, list[str]()
        if is_file(path):
            raise ArenaError(f"out is the folder for {HOLES}, but {path} is a file")
        with suppress(OSError, ValueError, TypeError):
            self._hashes = list(json.loads((path / _HASHES).read_bytes()))
        used = {file.path.resolve() for term in player.walk() for file in term.files.values()}
        if (path / HOLES).resolve() in used:
            raise ArenaError(f"the player itself uses {path / HOLES}: name another --out")
        for name in names:
            self._check(path / name)

    def write_holes(self, game: Game, holes: Sequence[Hole]) -> DataFile:
        self.write(HOLES, text := _as_csv(game, holes))
        return DataFile(self.path / HOLES, text)

    def write(self, name: str, text: str) -> None:
        self._check(self.path / name)
        with disk_errors(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
        # The hash is stored first, as a kill may come between the two writes.
        self._hashes.append(short_hash(text))
        write_file(self.path / _HASHES, json.dumps(self._hashes))
        write_file(self.path / name, text)

    def _check(self, path: Path) -> None:
        if is_file(path) and file_hash(path) not in self._hashes:
            problem = f"{path} is not as a patch wrote it, and would be lost"
            raise ArenaError(f"{problem}: move it, or name another --out")
