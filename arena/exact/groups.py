"""Verify each player of a folder or a pattern, and give a row for each."""

import csv
import io
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena.errors import ArenaError, RunFailed, Unreadable
from arena.files import as_path, disk_errors, is_file, write_file
from arena.game.board import Game
from arena.notices import for_spreadsheet, notice, one_line, printable
from arena.players.player import Player
from arena.specs.groups import Member, members
from arena.specs.resolve import Spec
from arena.workers.loading import forfeit_for, isolated_resolver

if TYPE_CHECKING:
    from arena.exact.verify import Verification

Row = dict[str, Any]
Examine = Callable[[Player], "Verification"]

COLUMNS = "player", "verdict", "seat", "moves", "blunder", "fault", "note", "positions", "spec"
WORST_FIRST = "refuted", "unread", "unknown", "proved"


def examine_group(spec: Spec, game: Game, move_timeout: float, examine: Examine) -> list[Row]:
    rows = []
    with isolated_resolver(move_timeout, [game]) as resolver:
        for number, member in enumerate(members(spec, resolver), 1):
            rows.append(row := _examine_member(member, game, examine))
            notice(f"{number}. {one_line(member.name)}: {row['verdict']}")
    return rows


def _examine_member(member: Member, game: Game, examine: Examine) -> Row:
    name, player = printable(member.name), member.player
    row = dict.fromkeys(COLUMNS) | {"player": name, "positions": 0}
    try:
        if isinstance(player, ArenaError):
            raise player
        player.check([game])
        return row_of(name, examine(player))
    except RunFailed:
        raise
    except Unreadable as error:
        return row | {"verdict": "unread", "note": printable(str(error))}
    except ArenaError as error:
        forfeit = forfeit_for(error)
        return row | {"verdict": "refuted", "fault": f"{forfeit.reason}: {forfeit.detail}"}


def row_of(name: str, result: "Verification") -> Row:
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
