"""Write a tuning run's folder: best.toml, trials.parquet and report.html."""

import shlex
from pathlib import Path
from typing import Any

import pandas as pd

from arena.files import write_file
from arena.specs import saved
from arena.tournament.manifest import write_manifest
from arena.tuning.report import write_report
from arena.tuning.result import Tuning
from arena.tuning.space import Space


def save(folder: Path, manifest: dict[str, Any], result: Tuning, space: Space) -> None:
    identity, proof = manifest["identity"], result.verification
    seat = "both" if len(identity["seats"]) == 2 else identity["seats"][0]
    facts = {"goal": result.goal, "boards": identity["boards"], "seat": seat}
    facts |= {"verdict": result.verdict, "trials": result.trials}
    checks = [_check(folder, board, seat, result.goal, space) for board in identity["boards"]]
    player = space.player_at(result.weights)
    saved.write(folder / "best.toml", player, facts | {"check": " && ".join(checks)})
    write_file(folder / "trials.parquet", _trials_table(result).to_parquet(index=False))
    refutation: dict[str, Any] | None = None
    if proof and proof.moves is not None:
        refutation = {"board": proof.start.game.name, "seat": proof.seat}
        refutation |= {"moves": proof.moves, "blunder": proof.blunder}
    facts |= {
        key: getattr(result, key) for key in ("player", "weights", "summary", "advice", "gains")
    }
    facts |= {"defaults": space.defaults, "refutation": refutation}
    facts["positions"] = proof.positions if proof and proof.verdict == "proved" else None
    manifest = manifest | {"result": facts}
    write_manifest(folder, manifest)
    write_report(folder, manifest)


def _check(folder: Path, board: str, seat: str, goal: str, space: Space) -> str:
    best = str(folder / "best.toml")
    if goal == "score":
        return shlex.join(["arena", "compare", best, str(space.player), "-b", board])
    return shlex.join(["arena", "verify", best, "-b", board, "--seat", seat])


def _trials_table(result: Tuning) -> pd.DataFrame:
    table: pd.DataFrame = result.study.trials_dataframe(
        ("number", "state", "value", "params", "user_attrs")
    )
    if table.empty:
        return pd.DataFrame({"number": [], "state": [], "value": []})
    return table.astype({"value": float})
