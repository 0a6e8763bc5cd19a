"""Which weights mattered, by optuna's PED-ANOVA."""

import warnings

import numpy as np
import optuna
import pandas as pd
from optuna.distributions import BaseDistribution, FloatDistribution
from optuna.importance import PedAnovaImportanceEvaluator, get_param_importances

from arena.reports.charts import thinned
from arena.tuning.history import quiet_optuna

MIN_TRIALS, MOST_TRIALS = 16, 300
# A search that lingers at its best repeats all of that trial's weights, whether or not they matter.
MOST_TIES = 4
DECOYS = 12


def importances(trials: pd.DataFrame, maximise: bool) -> dict[str, float]:
    """Shares by weight, from a `trials_dataframe`. There are none if its trials cannot tell.

    Chance gives every weight some importance. So a share is 0 unless it beats that of each of some
    decoys, which are the weights' own values, moved to other trials.
    """
    done = trials[trials["state"] == "COMPLETE"]
    done = done.groupby("value").head(MOST_TIES)
    done = done.iloc[thinned(range(len(done)), MOST_TRIALS)]
    ranks = done.filter(regex="^params_").rank(pct=True)
    if len(done) < MIN_TRIALS or ranks.empty:
        return {}
    weights = list(ranks.to_numpy().T)
    shifts = np.linspace(0, len(done), DECOYS + 2, dtype=int)[1:-1]
    decoys = [np.roll(weights[n % len(weights)], shift) for n, shift in enumerate(shifts)]
    found = _ped_anova(np.transpose(weights + decoys), done["value"] * (1 if maximise else -1))
    own, names = found[:-DECOYS], ranks.columns.str.removeprefix("params_")
    if not (stands_out := own > found[-DECOYS:].max()).any():
        return {}
    return dict(zip(names, (own * stands_out / own.sum()).tolist(), strict=True))


def _ped_anova(rows: np.ndarray, merits: "pd.Series[float]") -> np.ndarray:
    """By column, of numbers from 0 to 1."""
    names = list(map(str, range(rows.shape[1])))
    scales: dict[str, BaseDistribution] = dict.fromkeys(names, FloatDistribution(0, 1))
    with quiet_optuna(), warnings.catch_warnings():
        warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
        study = optuna.create_study(direction="maximize")
        for row, merit in zip(rows, merits, strict=True):
            params = dict(zip(names, row, strict=True))
            study.add_trial(
                optuna.trial.create_trial(params=params, distributions=scales, value=merit)
            )
        found = get_param_importances(study, evaluator=PedAnovaImportanceEvaluator())
    return np.array([found[name] for name in names])
