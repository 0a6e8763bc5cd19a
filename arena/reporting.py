"""Write a stored run's report again."""

from pathlib import Path
from typing import Any

import pandas as pd

from arena.analysis.summary import Summary
from arena.errors import ArenaError
from arena.reports.pages import FILE as FILE
from arena.support.paths import as_path
from arena.tournament.store.manifest import read_manifest
from arena.tournament.storing import write_results


def report(run: str | Path) -> Path:
    """Write the report.html of a stored tournament or tuning again, and give its path."""
    if isinstance(run, pd.DataFrame):
        raise ArenaError("a report is of a stored run: give arena.run an `out`, and name that here")
    rewrite(folder := as_path("a run", run))
    return folder / FILE


def rewrite(folder: Path) -> Summary | dict[str, Any]:
    """Gives what the page shows: a tournament's summary, or a tuning's result."""
    manifest = read_manifest(folder)
    if manifest["kind"] != "tuning":
        return write_results(folder)
    from arena.tuning.storage import write_report  # optuna takes a while to import

    return write_report(folder, manifest)
