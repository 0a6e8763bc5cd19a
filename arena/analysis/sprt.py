"""The sequential probability ratio test on pairs of games, in the logistic Elo model."""

import math
import numbers
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from arena.analysis.elo import RISK, elo_of, score_of, z_for
from arena.errors import ArenaError, shorten, whole_number

MAX_ELO = 2000
_SCORES = (0, 0.25, 0.5, 0.75, 1)  # of a pair that gave A 0, ½, 1, 1½ or 2 points
_EMPTY_BIN = 0.001


@dataclass(frozen=True)
class Sprt:
    """The test's state. It ends when `llr` reaches `upper` (stronger) or `lower` (not-stronger)."""

    verdict: str
    pairs: int
    llr: float
    elo: float
    margin: float  # half of the 95% interval of `elo`
    lower: float
    upper: float


def sprt(
    pairs: Iterable[int], elo0: float = 0, elo1: float = 10, alpha: float = 0.05, beta: float = 0.05
) -> Sprt:
    """Is A `elo1` stronger than B, or only `elo0`?

    `pairs` counts the pairs of games in which A took 0, ½, 1, 1½ and 2 points. `alpha` is the
    chance of `stronger` if the truth is `elo0`, and `beta` that of `not-stronger` if it is `elo1`.
    """
    return weighted_sprt(pairs, 1, elo0, elo1, alpha, beta)


def weighted_sprt(
    pairs: Iterable[int], share: float, elo0: float, elo1: float, alpha: float, beta: float
) -> Sprt:
    """As `sprt`, if the pairs are worth only this share of their number."""
    whole = _counts(pairs)
    counts = [share * count for count in whole]
    elo0, elo1 = _within("elo0", elo0, -MAX_ELO, MAX_ELO), _within("elo1", elo1, -MAX_ELO, MAX_ELO)
    alpha, beta = _within("alpha", alpha, 0, 1), _within("beta", beta, 0, 1)
    if elo0 >= elo1:
        raise ArenaError(f"elo1 ({elo1:g}) must be above elo0 ({elo0:g})")
    if alpha + beta >= 1:
        raise ArenaError("alpha and beta are chances of error, and must add up to less than 1")

    lower, upper = math.log(beta) - math.log1p(-alpha), math.log1p(-beta) - math.log(alpha)
    llr = _log_likelihood(counts, elo1) - _log_likelihood(counts, elo0) if any(counts) else 0.0
    verdict = "stronger" if llr >= upper else "not-stronger" if llr <= lower else "unknown"
    return Sprt(verdict, sum(whole), llr, *_estimate(counts), lower, upper)


def _log_likelihood(counts: list[float], elo: float) -> float:
    """Of the likeliest distribution whose mean score is that of `elo`, up to a constant.

    It gives a bin the chance frequency / (1 + t × gap), for the t that makes the gaps average 0.
    """
    mean = score_of(elo)
    bins = [(n or _EMPTY_BIN, score - mean) for n, score in zip(counts, _SCORES, strict=True)]
    inside = 1 - 1e-12  # at either end, a bin's chance is infinite
    low, high = -inside / (1 - mean), inside / mean
    for _ in range(80):
        t = (low + high) / 2
        if sum(n * gap / (1 + t * gap) for n, gap in bins) > 0:
            low = t
        else:
            high = t
    return -sum(n * math.log1p(t * gap) for n, gap in bins)


def _estimate(counts: list[float]) -> tuple[float, float]:
    """The difference in Elo, and its margin."""
    total = max(sum(counts), 1)
    bins = list(zip(counts, _SCORES, strict=True))
    mean = sum(n * score for n, score in bins) / total if any(counts) else 0.5
    variance = sum(n * (score - mean) ** 2 for n, score in bins) / total
    # If every pair ended alike, allow for one that would not have.
    reach = z_for(RISK) * math.sqrt((variance or 0.25 / total) / total)

    def elo(score: float, edge: float) -> float:
        return elo_of(min(max(score, edge), 1 - edge))

    edge = 1 / (4 * total + 2)  # a perfect score counts as if half a game had been lost
    return elo(mean, edge), (elo(mean + reach, edge / 10) - elo(mean - reach, edge / 10)) / 2


def _counts(pairs: Iterable[int]) -> list[int]:
    listed = isinstance(pairs, Iterable) and not isinstance(pairs, str | bytes | Mapping | set)
    if not listed or len(counts := list(pairs)) != len(_SCORES):
        raise ArenaError(
            "pairs must be five counts, of the pairs of games in which A took 0, ½, 1, 1½ and 2 "
            f"points, not {shorten(pairs)}"
        )
    return [whole_number("a count of pairs", count, 0, 10**12) for count in counts]


def _within(name: str, value: object, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise ArenaError(f"{name} must be a number, not {shorten(value)}")
    if value <= low or not value < high:
        raise ArenaError(f"{name} must be above {low} and below {high}, not {shorten(value)}")
    return float(value)
