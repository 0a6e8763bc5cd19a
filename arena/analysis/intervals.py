"""95% intervals for lopsided results, where the normal approximation fails.

After 10 wins in 10 games, that approximation cannot rule out a tie, because the likelihood is
skewed. So each end is read off the likelihood itself, with a point given away towards that end.
For a match between two players, that is the exact interval of Clopper and Pearson (1934).
"""

import numpy as np

from arena.analysis.elo import z_for
from arena.analysis.tally import Floats

FEW = 10  # the approximation serves where it is as good as after so many wins, and as many losses
_LOGITS = np.linspace(-12, 12, 601)
_FURTHEST = 4.2  # logits. After one loss an end is about that far, and after none it is infinite.
_MOST_MATCHUPS = 100  # the rest each weigh little, so together they are near to normal


def may_be_lopsided(variance: Floats) -> Floats:
    """A quick test, by which most estimates are spared `margins`."""
    return np.asarray(variance * 4 * FEW > 1)


def margins(
    variance: float, shift: Floats, expected: Floats, games: Floats, prior: Floats, risk: float
) -> tuple[float, float]:
    """How far the interval reaches below an estimate and above it, in logits.

    The arrays are by matchup: how far X's edge would `shift` if the estimate were 1 higher, X's
    `expected` score, and the `games`, of which some are the `prior`'s. `risk` is the
    chance that the interval misses the truth.
    """
    normal = z_for(risk) * np.sqrt(variance)
    weights = games * expected * (1 - expected) * shift**2
    if weights.sum() * variance < 1e-9:
        return normal, normal  # no game bears on it
    scale = np.sqrt(np.average(shift**2, weights=weights))
    skew = np.average((2 * expected - 1) * shift / scale, weights=weights)
    if FEW * variance * scale**2 * (1 + abs(skew)) <= 2:
        return normal, normal
    log_likelihood = _log_likelihood(shift / scale, expected, games, weights / scale**2)
    log_likelihood /= weights.sum() * variance  # so that draws narrow it, as they do the variance
    given = max(1 - prior @ (shift / scale) ** 2 / 2, 0.5)  # with the prior's, a whole point
    below = -_quantile(log_likelihood - given * _LOGITS, risk / 2)
    above = _quantile(log_likelihood + given * _LOGITS, 1 - risk / 2)
    return min(below, _FURTHEST) / scale, min(above, _FURTHEST) / scale


def _log_likelihood(shift: Floats, expected: Floats, games: Floats, weights: Floats) -> Floats:
    """If the estimate were higher by each of `_LOGITS`."""
    heavy = np.argpartition(-weights, min(_MOST_MATCHUPS, len(weights) - 1))[:_MOST_MATCHUPS]
    shifts, score = np.outer(_LOGITS, shift[heavy]).clip(-30, 30), expected[heavy]
    exact = (score * shifts - np.log1p(score * np.expm1(shifts))) @ games[heavy]
    return np.asarray(exact - (weights.sum() - weights[heavy].sum()) * _LOGITS**2 / 2)


def _quantile(log_density: Floats, share: float) -> float:
    density = np.exp(log_density - log_density.max())
    return float(np.interp(share * density.sum(), density.cumsum() - density / 2, _LOGITS))
