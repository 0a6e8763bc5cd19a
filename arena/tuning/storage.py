"""Write a tuning run's folder: best.toml, trials.parquet and report.html."""

from pathlib import Path
from typing import Any

import pandas as pd

from arena.errors import ArenaError
from arena.outside.plugins.live import LiveCode
from arena.reports.pages import FILE
from arena.reports.tuning import tuning_report
from arena.specs import saved
from arena.support.notices import notice
from arena.support.paths import as_argument
from arena.support.system import join_command
from arena.support.writing import write_file
from arena.tournament.store.manifest import write_manifest
from arena.tournament.store.stops import page_of
from arena.tuning.goals import GOALS
from arena.tuning.goals.base import Tuning, TuningGoal
from arena.workers.loading import load_player


def save(folder: Path, manifest: dict[str, Any], result: Tuning, goal: TuningGoal) -> None:
    identity, proof = manifest["identity"], result.verification
    seat = "both" if len(identity["seats"]) == 2 else identity["seats"][0]
    facts = {"goal": result.goal, "boards": identity["boards"], "seat": seat}
    facts |= {"verdict": result.verdict, "trials": result.trials}
    best = folder / "best.toml"
    commands = (goal.check_command(as_argument(best), board, seat) for board in identity["boards"])
    checks = (join_command(["arena", *words]) for words in commands)
    _save_player(best, facts | {"check": " && ".join(checks)}, result, goal)
    write_file(folder / "trials.parquet", _trials_table(result).to_parquet(index=False))
    refutation: Any = None
    if proof and proof.moves is not None:
        refutation = {"board": proof.start.game.name, "seat": proof.seat}
        refutation |= {"moves": proof.moves, "blunder": proof.blunder}
        refutation["unsolved"] = proof.blunder.unsolved if proof.blunder else 0
    shown = "player", "weights", "summary", "advice", "gains", "head_to_head", "needed", "paste"
    facts |= {name: getattr(result, name) for name in shown}
    facts["ablation"] = result.ablation_rows
    facts["mistakes"] = result.patch.mistakes if result.patch else []
    facts |= {"defaults": goal.space.defaults, "refutation": refutation}
    facts["positions"] = proof.positions if proof and proof.verdict == "proved" else None
    manifest = manifest | {"result": facts}
    write_manifest(folder, manifest)
    write_report(folder, manifest)


def _save_player(best: Path, facts: dict[str, Any], result: Tuning, goal: TuningGoal) -> None:
    """A function of this process may have data that its file lacks, so the saved one is judged."""
    player = goal.final_player(result.weights)
    if any(isinstance(term.definition.code, LiveCode) for term in player.walk()):
        unsure = facts | {"verdict": "unknown"}
        saved.write(best, player, unsure)
        if why := saved.obstacle(player) or _difference(best, result, goal):
            note = f"The tuned player could not be saved as it is: {why}."
            facts = unsure | {"note": note}
            result.advice.append(note)
            notice(f"{best}: {note}")
    saved.write(best, player, facts)


def _difference(best: Path, result: Tuning, goal: TuningGoal) -> str:
    try:
        loaded = load_player(best, goal.space.boards, goal.workers.limits)
    except ArenaError as error:
        return str(error)
    if result.verdict != goal.success or goal.holds_for(loaded, result.weights):
        return ""
    return "loaded from its file, it does not do as well. Have the file make or read its own data"


def write_report(folder: Path, manifest: dict[str, Any]) -> dict[str, Any]:
    """Gives the result that the page shows."""
    result: dict[str, Any] = manifest["result"]
    try:
        trials = pd.read_parquet(folder / "trials.parquet")
    except (OSError, ValueError):
        raise ArenaError(f"{folder} has a damaged trials.parquet: give its command again") from None
    page = page_of(folder, manifest, is_unfinished="stopped" in manifest)
    write_file(folder / FILE, tuning_report(page, result, trials, GOALS[result["goal"]].objective))
    return result


def _trials_table(result: Tuning) -> pd.DataFrame:
    columns = "number", "state", "value", "params", "user_attrs"
    table: pd.DataFrame = result.study.trials_dataframe(columns)
    if table.empty:
        return pd.DataFrame({"number": [], "state": [], "value": []})
    return table.astype({"value": float})
