"""Reports of made-up games and trials."""

import numpy as np
import pandas as pd

from arena.analysis.summary import summarise
from arena.reports.pages import Page
from arena.reports.tournament import tournament_report
from arena.reports.tuning import tuning_report
from arena.tuning.goals import GOALS
from arena.tuning.safety import HORIZON_WEIGHT
from tests.analysis.made_up import LONG, simulated, varied

REFUTATION = {
    "board": "3x3",
    "seat": "O",
    "moves": [0, 4, 8, 2, 6, 3, 7],
    "blunder": {"ply": 4, "played": 2, "safe": [1, 3, 5, 7]},
}


def tournament(*parts, title="classic"):
    summary = summarise(parts)
    roster = pd.DataFrame({"player": summary.standings["player"].unique()}, dtype="str")
    roster["spec"] = roster["player"]
    roster["depth"] = roster["spec"].str.extract(r"depth=(\d+)").astype("Int64")
    roster["utility"] = roster["spec"].str.extract(r"utility=(\w+)")
    settings = {"boards": [board.name for board in summary.boards], "seed": 0, "gauntlet": None}
    return tournament_report(Page(title), summary, roster, settings)


def tuning(values, **result):
    rng = np.random.default_rng(0)
    trials = pd.DataFrame({"number": range(len(values)), "value": np.array(values, float)})
    trials["state"] = np.where(trials["value"].isna(), "PRUNED", "COMPLETE")
    trials["params_mine_1"] = np.round(10 ** rng.uniform(0, 3, len(values)))
    trials["params_fear"] = rng.uniform(-1, 3, len(values))
    failed = trials["value"].where(trials["value"] > -10_000)
    trials["user_attrs_horizon"] = -failed // HORIZON_WEIGHT
    trials["user_attrs_chance"] = np.exp(-(-failed % HORIZON_WEIGHT))
    usual = {
        "goal": "never-lose",
        "verdict": "refuted",
        "summary": ["No player found holds as O."],
        "player": LONG,
        "boards": ["3x3"],
        "seat": "O",
        "trials": len(values),
        "weights": {"mine_1": 31, "fear": 1.25},
        "defaults": {"mine_1": 1, "fear": 1.0},
        "positions": None,
        "refutation": None,
        "advice": [],
    }
    result = usual | result
    return tuning_report(Page("tuning"), result, trials, GOALS[result["goal"]].objective)


def searchers(board="3x3", draws=0.7):
    elo = {"random": 0, "medium": 250}
    for slope, utility in enumerate(["outcome", "lines"], 2):
        elo |= {f"minimax(depth={n}, utility={utility})": 60 * slope * n for n in (1, 2, 3)}
    return varied(simulated(elo, 30, advantage=90, draws=draws, board=board))
