"""Verdicts as a table, with a row for each player, and as verdicts.csv."""

import csv
import io
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.outside.dependencies import hashes_for
from arena.players.player import Player
from arena.proofs.verification import Row, Verification
from arena.solving.losses import Blunder
from arena.specs.saved import fingerprints
from arena.support.escaping import for_spreadsheet
from arena.support.formats import file_hash, short_hash
from arena.support.paths import as_path, is_file
from arena.support.writing import disk_errors, write_file

COLUMNS = (
    *("player", "verdict", "seat", "moves", "blunder"),
    *("fault", "note", "positions", "spec", "call"),
)
WORST_FIRST = "refuted", "unread", "unknown", "proved"
TABLE, PROGRESS = "verdicts.csv", ".verdicts.json"


def row_of(name: str, result: Verification) -> Row:
    own = {"player": name, "note": " ".join(result.notes) or None, "spec": result.player}
    return {column: (vars(result) | own)[column] for column in COLUMNS}


def worst_verdict(rows: Sequence[Row]) -> str:
    return min((str(row["verdict"]) for row in rows), key=WORST_FIRST.index)


class Verdicts:
    """Keeps verdicts in a folder as they come, if there is a folder.

    A hidden file beside the table has the hashes of the last two that arena wrote, so that it
    replaces no other. Until a class is finished, it also has the rows to go on from.
    """

    def __init__(self, out: object, settings: list[Any]) -> None:
        self.folder = None if out is None else as_path("out", out)
        self.files_read = set[Path]()  # by the players that have been examined
        self._settings, self._hashes = settings, list[str]()
        self._rows: dict[str, Row] = {}  # by a hash of the player and the settings
        if self.folder:
            self._open(self.folder)

    def earlier(self, name: str, player: Player) -> Row | None:
        """Its row from a command that was stopped, if nothing has changed since."""
        row = self._rows.get(self._key(name, player)) if self._rows else None
        return row and row | {"blunder": row["blunder"] and Blunder(**row["blunder"])}

    def add(self, rows: Sequence[Row], player: Player | None) -> None:
        """The rows so far, of which the last is that player's."""
        if self.folder and player:
            self._rows[self._key(rows[-1]["player"], player)] = rows[-1]
        self._write(rows)

    def finish(self, rows: Sequence[Row]) -> None:
        self._rows, self.files_read = {}, set()
        self._write(rows)

    def _open(self, folder: Path) -> None:
        """Now, so that a bad folder wastes no work."""
        if is_file(folder):
            raise ArenaError(f"out is the folder for {TABLE}, but {folder} is a file")
        with disk_errors(folder):
            folder.mkdir(parents=True, exist_ok=True)
        with suppress(OSError, ValueError, KeyError, TypeError):
            progress = json.loads((folder / PROGRESS).read_bytes())
            self._hashes = list(progress["hashes"])
            if all(file_hash(Path(path)) == known for path, known in progress["read"].items()):
                self._rows, self.files_read = progress["rows"], set(map(Path, progress["read"]))
        self._check_table(folder / TABLE)

    def _check_table(self, path: Path) -> None:
        if is_file(path) and file_hash(path) not in self._hashes:
            problem = f"{path} is not as arena wrote it, and would be lost"
            raise ArenaError(f"{problem}: move it, or name another --out")

    def _key(self, name: str, player: Player) -> str:
        facts = name, str(player), fingerprints(player), hashes_for(player), self._settings
        return short_hash(json.dumps(facts))

    def _write(self, rows: Sequence[Row]) -> None:
        if not self.folder:
            return
        text = _as_csv(rows)
        self._check_table(table := self.folder / TABLE)
        self._hashes = [file_hash(table), short_hash(text)]  # a kill may come between the writes
        read = {str(path): file_hash(path) for path in self.files_read}
        progress = {"hashes": self._hashes, "rows": self._rows, "read": read}
        write_file(self.folder / PROGRESS, json.dumps(progress))
        write_file(table, text)


def _as_csv(rows: Sequence[Row]) -> str:
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow(COLUMNS)
    for row in rows:
        moves, blunder = " ".join(map(str, row["moves"] or ())), row["blunder"]
        flat = row | {"moves": moves, "blunder": blunder and blunder.ply}
        writer.writerow("" if value is None else for_spreadsheet(value) for value in flat.values())
    return text.getvalue()
