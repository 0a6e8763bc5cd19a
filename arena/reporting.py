"""Write the report of a stored run again, or one of several runs or of a table."""

from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from arena.analysis.filling_in import filled_in
from arena.analysis.roster import roster_table
from arena.analysis.summary import Summary, summarise
from arena.errors import ArenaError
from arena.learning import result as learning
from arena.reports.pages import FILE, Page, moved, render
from arena.reports.tournament import tournament_report
from arena.support.formats import short_hash
from arena.support.paths import RESULTS, as_path, relative_path
from arena.support.writing import disk_errors, write_file
from arena.tournament.store.loading import Runs, folders_of, load
from arena.tournament.store.manifest import Manifest, read_manifest
from arena.tournament.store.stops import page_of
from arena.tournament.storing import write_results


class Report(NamedTuple):
    path: Path
    shown: Summary | dict[str, Any]  # a tournament's summary, or what was tuned or learned


def report(run: Runs | pd.DataFrame, *more: str | Path, out: str | Path | None = None) -> Path:
    """Write the report of a stored run, of several tournaments, or of a table. Gives its path.

    `out` is an .html file or a folder. By default it is a single run's own, or else in results/.
    """
    return write_report(run, *more, out=out).path


def write_report(run: Runs | pd.DataFrame, *more: str | Path, out: str | Path | None) -> Report:
    path = None if out is None else _page_at(as_path("out", out))
    if isinstance(run, pd.DataFrame):
        if more:
            raise ArenaError("a report is of one table, or of runs: name its file with out=")
        return _of_a_table(run, path, [])
    folders = folders_of(run, *more)
    if len(folders) > 1:
        return _of_a_table(load(folders), path, folders)
    own = Report(folders[0] / FILE, _rewrite(folders[0]))
    if not path:
        return own
    html = moved(own.path.read_text("utf-8"), relative_path(folders[0], path.parent))
    return Report(_save(path, html), own.shown)


def _page_at(out: Path) -> Path:
    return out if out.suffix.lower() in (".html", ".htm") else out / FILE


def _rewrite(folder: Path) -> Summary | dict[str, Any]:
    manifest = read_manifest(folder)
    if manifest["kind"] == "tournament":
        return write_results(folder)
    if "result" not in manifest:
        return _of_no_result(folder, manifest)
    if manifest["kind"] == "learning":
        return learning.write_report(folder, manifest)
    from arena.tuning import storage  # optuna takes a while to import

    return storage.write_report(folder, manifest)


def _of_no_result(folder: Path, manifest: Manifest) -> dict[str, Any]:
    page = page_of(folder, manifest, is_unfinished=True)
    summary = f"This {manifest['kind']} has no result yet."
    write_file(folder / FILE, render("stopped.html", page=page, summary=summary))
    player = manifest["identity"]["players"][0]["spec"]
    why = page.stop.why if page.stop else None
    advice = ["To go on, give its command again."]
    return {"verdict": "unknown", "player": player, "summary": [summary, why], "advice": advice}


def _of_a_table(games: pd.DataFrame, path: Path | None, folders: list[Path]) -> Report:
    """`folders` are those of its runs, if they are known."""
    summary = summarise([filled_in(games)])
    if not summary.games:
        raise ArenaError("there are no games to report on")
    known = {row["player"]: row for row in games.attrs.get("roster", [])}
    names = dict.fromkeys(summary.standings["player"])
    roster = roster_table([known.get(name, {"player": name, "spec": ""}) for name in names])
    runs = list(map(str, games["run"].dropna().unique())) if "run" in games else []
    title, settings = " + ".join(runs) or "A table of games", {"runs": runs} if runs else {}
    places = [relative_path(folder, path.parent if path else RESULTS) for folder in folders]
    page = Page(title, runs=places, id_step=_id_step(games) if folders else 0)
    html = tournament_report(page, summary, roster, settings)
    return Report(_save(path or RESULTS / f"report-{short_hash(html)[:8]}.html", html), summary)


def _id_step(joined: pd.DataFrame) -> int:
    """By how much `load` has raised the ids of each run over those of the one before."""
    step = 10
    while (joined["game"] // step != joined["run"].cat.codes).any():
        step *= 10
    return step


def _save(path: Path, page: str) -> Path:
    with disk_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_file(path, page)
    return path
