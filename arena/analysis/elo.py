"""The Elo scale, on which 400 points mean ten times the odds."""

import math
from statistics import NormalDist

ELO_PER_LOGIT = 400 / math.log(10)
RISK = 0.05  # that an interval misses the truth, or that a verdict names a lead where there is none


def z_for(risk: float) -> float:
    """The standard deviations to each end of an interval."""
    return NormalDist().inv_cdf(1 - risk / 2)


def elo_of(score: float) -> float:
    return ELO_PER_LOGIT * math.log(score / (1 - score))


def plus_minus(below: float, above: float) -> str:
    """How far an interval reaches on each side. Never ±0, which would claim certainty."""
    down, up = max(round(below), 1), max(round(above), 1)
    return f"±{up}" if math.isclose(below, above) or down == up else f"-{down}/+{up}"


def score_of(elo: float) -> float:
    return 1 / (1 + math.exp(-elo / ELO_PER_LOGIT))
