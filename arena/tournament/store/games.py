"""Read the games of a stored run, and find those that it lacks."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa

from arena.analysis.games import FAULTS
from arena.analysis.roster import Roster
from arena.errors import ArenaError
from arena.support.notices import notice
from arena.support.writing import disk_errors
from arena.tournament.store.manifest import CHOSEN, Manifest, player_names, read_manifest
from arena.tournament.store.numbering import Numbering
from arena.tournament.store.parquet import SCHEMA, WITH_CHOSEN_OPENINGS, BadPart, PartReader
from arena.tournament.store.unloaded import forfeit_unloaded

WINNERS = ["X", "O", "draw"]
REASONS = ["line", "full", *FAULTS]


def tournament_manifest(folder: Path) -> Manifest:
    manifest = read_manifest(folder)
    if manifest["kind"] != "tournament":
        raise ArenaError(f"{folder} is a tuning run, with no games: read its trials.parquet")
    return manifest


def left_out(manifest: Manifest) -> set[int]:
    """The places of the players that the run's latest command did not enter."""
    absent = manifest.get("left_out", [])
    return {place for place, name in enumerate(player_names(manifest)) if name in absent}


def planned_games(folder: Path, games: int | None = None) -> int:
    """How many the run has once it is finished, of each matchup's first `games`.

    A player that is left out plays no more, so all of its games that count are stored.
    """
    manifest = tournament_manifest(folder)
    reader, absent = PartReader(folder, Numbering.of(manifest)), left_out(manifest)
    for path in reader.paths if absent else ():
        reader.read(path, ["game"])
    return reader.numbering.count(games, without=absent) + reader.count(games, absent)


def read_games(folder: Path, games: int | None = None) -> pd.DataFrame:
    """Each matchup's first `games`, or all of them."""
    parts, manifest = list(read_parts(folder, games)), tournament_manifest(folder)
    schema = WITH_CHOSEN_OPENINGS if CHOSEN in manifest["identity"] else SCHEMA
    table = pa.concat_tables([schema.empty_table(), *parts]).to_pandas()
    return in_standard_form(table, manifest["identity"]["boards"], roster_of(manifest))


def roster_of(manifest: Manifest) -> Roster:
    """It knows each player by its identity, and by the files that its code names."""
    identities = {player["name"]: dict(player) for player in manifest["identity"]["players"]}
    for name, hashes in manifest.get("files", {}).items():
        outputs = manifest.get("outputs", [])
        identities[name] |= {f"file {file}": hashes[file] for file in hashes if file not in outputs}
    return Roster(manifest["roster"], identities)


def in_standard_form(games: pd.DataFrame, boards: list[str], roster: Roster) -> pd.DataFrame:
    """In id order, with the same categories whichever games there are and however they came."""
    games, players = forfeit_unloaded(games, roster), [row["player"] for row in roster]
    details = sorted({"", *games["detail"].cat.categories})
    categories = boards, players, players, WINNERS, REASONS, details
    for column, names in zip(SCHEMA.names[1:], categories, strict=False):
        if list(games[column].cat.categories) != names:
            games[column] = games[column].cat.set_categories(pd.Index(names, dtype="str"))
    ids = games["game"].to_numpy()
    if (ids[1:] < ids[:-1]).any():
        games = games.take(np.argsort(ids, kind="stable")).reset_index(drop=True)
    games.attrs = {"roster": roster}
    return games


def read_parts(folder: Path, games: int | None = None) -> Iterator[Any]:
    """Each part as an Arrow table, with only what it has of each matchup's first `games`."""
    manifest = tournament_manifest(folder)
    reader = PartReader(folder, Numbering.of(manifest))
    for path in reader.paths:
        try:
            part = reader.read(path)
        except BadPart as bad:
            raise ArenaError(f"{bad}. Give the run's command again, which repairs that") from None
        if games is not None and games < manifest["games"]:
            _, numbers = reader.numbering.locate(part["game"].to_numpy())
            part = part.filter(numbers < games)
        yield part


def find_game(folder: Path, game: int) -> dict[str, Any]:
    for part in read_parts(folder):
        for row in np.flatnonzero(part["game"].to_numpy() == game):
            found, roster = part.slice(row, 1).to_pandas(), tournament_manifest(folder)["roster"]
            return cast(dict[str, Any], forfeit_unloaded(found, roster).to_dict("records")[0])
    raise ArenaError(f"{folder} has no game {game}: ids count from 0, as in the column `game`")


def check_parts(folder: Path) -> PartReader:
    """Move each bad part out of the way. The reader then knows which games the others hold."""
    reader = PartReader(folder, Numbering.of(tournament_manifest(folder)))
    for path in reader.paths:
        try:
            reader.read(path, ["game"])
        except BadPart as bad:
            with disk_errors(folder):
                (folder / "damaged").mkdir(exist_ok=True)
                path.replace(folder / "damaged" / path.name)
            notice(f"{bad}: it is now in damaged/, and any games that this leaves out are played.")
    return reader
