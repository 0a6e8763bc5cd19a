"""`load`: the games of one stored run, or of several as one table."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from arena.analysis.games import IS_COPY, OPENING_NUMBER
from arena.analysis.roster import Roster, is_same_player
from arena.errors import ArenaError, counted
from arena.support.notices import notice
from arena.support.paths import as_path
from arena.tournament.store.games import (
    in_standard_form,
    planned_games,
    read_games,
    tournament_manifest,
)
from arena.tournament.store.manifest import CHOSEN
from arena.tournament.store.numbering import Numbering

Runs = str | Path | Iterable[str | Path]


def load(run: Runs, *more: str | Path) -> pd.DataFrame:
    """The games of a stored run, or of several with distinct ids. No plug-in or program is run."""
    folders = folders_of(run, *more)
    tables = {folder: _load_one(folder) for folder in folders}
    return tables[folders[0]] if len(folders) == 1 else _joined(tables)


def folders_of(run: Runs, *more: str | Path) -> list[Path]:
    is_several = isinstance(run, Iterable) and not isinstance(run, str | bytes | pd.DataFrame)
    given: list[Any] = [*run, *more] if is_several else [run, *more]  # type: ignore[misc]
    folders = [as_path("a run", each) for each in given]
    if not folders:
        raise ArenaError("the list of runs is empty")
    for folder, times in Counter(folder.resolve() for folder in folders).items():
        if times > 1:
            raise ArenaError(f"{folder} is given twice, and its games would count twice")
    return folders


def _load_one(folder: Path) -> pd.DataFrame:
    games = read_games(folder)
    if len(games) < (total := planned_games(folder)):
        notice(f"{folder} is unfinished: it has {len(games):,} of its {total:,} games.")
    return games


def _joined(tables: dict[Path, pd.DataFrame]) -> pd.DataFrame:
    """The nth run's ids, from 0, go up by n times a power of ten, so its own stay readable."""
    labels = _labels(list(tables))
    renames = _renames({labels[folder]: games.attrs["roster"] for folder, games in tables.items()})
    step = 10 ** len(str(max(games["game"].to_numpy().max(initial=0) for games in tables.values())))
    parts, rows, identities, boards = [], dict[str, Any](), dict[str, Any](), dict[str, None]()
    for place, (folder, games) in enumerate(tables.items()):
        names, roster = renames[labels[folder]], games.attrs.pop("roster")
        rows |= {names[row["player"]]: row | {"player": names[row["player"]]} for row in roster}
        identities |= {
            names[old]: it | {"name": names[old]} for old, it in roster.identities.items()
        }
        boards |= dict.fromkeys(games["board"].cat.categories)
        seats = {seat: games[seat].cat.rename_categories(names) for seat in ("x", "o")}
        ids = {column: games[column] + place * step for column in ("game", "pair")}
        parts.append(games.assign(**seats, **ids, run=labels[folder]))
    joined = pd.concat(parts, ignore_index=True)
    joined = joined.astype(dict.fromkeys(("board", "x", "o", "detail"), "category"))
    joined["run"] = pd.Categorical(joined["run"], list(labels.values()))
    if OPENING_NUMBER in joined:
        joined[OPENING_NUMBER] = joined[OPENING_NUMBER].astype("Int32")
    joined[IS_COPY] = _copies(joined, tables)
    return in_standard_form(joined, list(boards), Roster(rows.values(), identities))


def _labels(folders: list[Path]) -> dict[Path, str]:
    names = [folder.resolve().name for folder in folders]
    are_distinct = len(set(names)) == len(names)
    return dict(zip(folders, names if are_distinct else map(Path.as_posix, folders), strict=True))


def _renames(rosters: dict[str, Roster]) -> dict[str, dict[str, str]]:
    """By run, each player's name in the table. Different players never share one."""
    versions: dict[str, dict[str, Any]] = defaultdict(dict)  # by name, and the first run with each
    first_runs: dict[tuple[str, str], str] = {}
    for run, roster in rosters.items():
        for name, identity in roster.identities.items():
            same = (first for first, it in versions[name].items() if is_same_player(it, identity))
            first_runs[run, name] = first = next(same, run)
            versions[name].setdefault(first, identity)
    renames: dict[str, dict[str, str]] = defaultdict(dict)
    for (run, name), first in first_runs.items():
        renames[run][name] = f"{name} ({first})" if len(versions[name]) > 1 else name
    for name, runs in versions.items():
        if len(runs) > 1:
            named = " and ".join(renames[run][name] for run in runs)
            notice(f"{name} is not the same player in these runs, so the table has {named}.")
    return renames


def _copies(joined: pd.DataFrame, tables: dict[Path, pd.DataFrame]) -> Any:
    """Which games an earlier run has too, because it had the same seed and openings."""
    settings, numbers = [], []
    for folder, games in tables.items():
        manifest = tournament_manifest(folder)
        keys = "seed", "openings", "central", CHOSEN
        settings.append(json.dumps([manifest["identity"].get(key) for key in keys]))
        numbers.append(Numbering.of(manifest).locate(games["game"].to_numpy())[1])
    if len(set(settings)) == len(settings):
        return False
    setting = np.repeat(pd.factorize(np.array(settings))[0], list(map(len, numbers)))
    same = joined[["board", "x", "o", "moves"]].assign(setting=setting, number=np.hstack(numbers))
    if count := (is_copy := same.duplicated()).sum():
        notice(
            f"These runs share a seed, and so {counted(count, 'game')}. The copies are marked "
            f"{IS_COPY}, and narrow no interval. For new games, give each run its own --seed."
        )
    return is_copy
