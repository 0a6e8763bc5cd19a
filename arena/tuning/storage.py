"""Write a tuning run's folder: best.toml, trials.parquet and report.html."""

import shlex
from pathlib import Path
from typing import Any

import pandas as pd

from arena.errors import ArenaError
from arena.files import write_file
from arena.reports.pages import tuning_report
from arena.specs import saved
from arena.store.manifest import write_manifest
from arena.tuning.goals import GOALS
from arena.tuning.goals.base import Goal, Tuning


def save(folder: Path, manifest: dict[str, Any], result: Tuning, goal: Goal) -> None:
    identity, proof = manifest["identity"], result.verification
    seat = "both" if len(identity["seats"]) == 2 else identity["seats"][0]
    facts = {"goal": result.goal, "boards": identity["boards"], "seat": seat}
    facts |= {"verdict": result.verdict, "trials": result.trials}
    best, player = folder / "best.toml", goal.space.player_at(result.weights)
    path = f"./{best}" if str(best).startswith("-") else str(best)  # or it would be an option
    commands = (goal.check_command(path, board, seat) for board in identity["boards"])
    checks = (shlex.join(["arena", *words]) for words in commands)
    saved.write(best, player, facts | {"check": " && ".join(checks)})
    write_file(folder / "trials.parquet", _trials_table(result).to_parquet(index=False))
    refutation: Any = None
    if proof and proof.moves is not None:
        refutation = {"board": proof.start.game.name, "seat": proof.seat}
        refutation |= {"moves": proof.moves, "blunder": proof.blunder}
    facts |= {k: getattr(result, k) for k in ("player", "weights", "summary", "advice", "gains")}
    facts |= {"defaults": goal.space.defaults, "refutation": refutation}
    facts["positions"] = proof.positions if proof and proof.verdict == "proved" else None
    manifest = manifest | {"result": facts}
    write_manifest(folder, manifest)
    write_report(folder, manifest)


def write_report(folder: Path, manifest: dict[str, Any]) -> dict[str, Any]:
    """Gives the result that the page shows."""
    try:
        result: dict[str, Any] = manifest["result"]
        trials = pd.read_parquet(folder / "trials.parquet")
    except (KeyError, OSError, ValueError):
        raise ArenaError(
            f"the tuning in {folder} was cut short, or its trials.parquet is damaged: "
            "give its command again"
        ) from None
    page = tuning_report(folder.resolve().name, result, trials, GOALS[result["goal"]].objective)
    write_file(folder / "report.html", page)
    return result


def _trials_table(result: Tuning) -> pd.DataFrame:
    columns = "number", "state", "value", "params", "user_attrs"
    table: pd.DataFrame = result.study.trials_dataframe(columns)
    if table.empty:
        return pd.DataFrame({"number": [], "state": [], "value": []})
    return table.astype({"value": float})
