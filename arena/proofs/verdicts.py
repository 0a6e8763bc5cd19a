"""Verdicts as a table, with a row for each player, and as verdicts.csv."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from arena.errors import ArenaError
from arena.proofs.verification import Row, Verification
from arena.support.escaping import for_spreadsheet
from arena.support.paths import as_path, is_file
from arena.support.writing import disk_errors, write_file

COLUMNS = "player", "verdict", "seat", "moves", "blunder", "fault", "note", "positions", "spec"
WORST_FIRST = "refuted", "unread", "unknown", "proved"


def row_of(name: str, result: Verification) -> Row:
    own = {"player": name, "note": " ".join(result.notes) or None, "spec": result.player}
    return {column: (vars(result) | own)[column] for column in COLUMNS}


def worst_verdict(rows: Sequence[Row]) -> str:
    return min((str(row["verdict"]) for row in rows), key=WORST_FIRST.index)


def verdicts_file(out: object) -> Path:
    """Its folder is made now, so that a bad one wastes no work."""
    if is_file(folder := as_path("out", out)):
        raise ArenaError(f"out is the folder for verdicts.csv, but {folder} is a file")
    with disk_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return folder / "verdicts.csv"


def write_rows(path: Path, rows: Sequence[Row]) -> None:
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow(COLUMNS)
    for row in rows:
        moves, blunder = " ".join(map(str, row["moves"] or ())), row["blunder"]
        flat = row | {"moves": moves, "blunder": blunder and blunder.ply}
        writer.writerow("" if value is None else for_spreadsheet(value) for value in flat.values())
    write_file(path, text.getvalue())
