"""Elo ratings: one Bradley–Terry fit a board, with a draw as half a point.

    X's expected score = logistic(X's rating − O's rating + the first move's advantage)

The parameters are the players' ratings followed by the advantage. They are in logits until they
leave this file. Arrays of matchups are indexed [X, O].

Of two broken players, X fails first, which says nothing about the board. So the advantage counts
only where `seated` is 1: in the pairings that played some game to its end.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from arena.analysis import intervals
from arena.analysis.elo import ELO_PER_LOGIT, RISK, z_for
from arena.analysis.games import NO_TWIN, O_WINS, X_WINS, Codes, Games
from arena.analysis.tally import POINTS, Floats, Tally, stack, tallies
from arena.errors import ArenaError, shorten, suggestion

COLUMNS = ("board", "player", "elo", "low", "high", "advantage", "group")

# The standard deviation of what the games say nothing about: the advantage if nobody ever changed
# seats, or the rating of a player that met only itself.
_VAGUE_ELO = 1000.0
_VAGUE_PRECISION = (ELO_PER_LOGIT / _VAGUE_ELO) ** 2
_MAX_STEPS = 200


@dataclass(frozen=True)
class Fit:
    """One board's ratings, in the order of its tally's players. What it gives is in Elo."""

    parameters: Floats
    covariance: Floats
    inverse_curvature: Floats
    group: Codes  # players that a chain of games links share a number, counted from 1
    tally: Tally
    seated: Floats

    @cached_property
    def elo(self) -> Floats:
        """With a mean of 0 in each group. Equals tie, and none is -0."""
        return np.round(self.parameters[:-1] * ELO_PER_LOGIT, 9) + 0.0

    @property
    def advantage(self) -> float:
        return round(float(self.parameters[-1]) * ELO_PER_LOGIT, 9) + 0.0

    @property
    def advantage_margins(self) -> tuple[float, float]:
        variance, column = self.covariance[-1:, -1], self.inverse_curvature[-1:]
        below, above = self._margins(variance, column / column[:, -1:])[:, 0]
        return below, above

    def margins(self, against: int | None = None, risk: float = RISK) -> Floats:
        """How far below and above each rating its 95% interval reaches, in two rows.

        With `against`, the intervals are those of the differences from that player. With a
        lower `risk` of missing the truth, they are wider.
        """
        contrasts = np.eye(len(self.group), len(self.parameters))
        if against is not None:
            contrasts[self.group == self.group[against], against] -= 1
        variance = (contrasts @ self.covariance * contrasts).sum(axis=1)
        paths = contrasts @ self.inverse_curvature
        along = (paths * contrasts).sum(axis=1, keepdims=True)
        return self._margins(variance, paths / np.where(along, along, 1), risk)

    def _margins(self, variance: Floats, paths: Floats, risk: float = RISK) -> Floats:
        """An estimate's path is the likeliest change of the parameters that would raise it by 1."""
        found = np.tile(z_for(risk) * np.sqrt(np.maximum(variance, 0)), (2, 1))
        x, o = self.tally.x, self.tally.o
        seated, games = self.seated[x, o], self.tally.evidence.sum(axis=1)
        prior = _prior(self.tally.grid(games))[x, o]
        expected = _expected(self.parameters, self.seated)[x, o]
        for n in np.flatnonzero(intervals.may_be_lopsided(variance)):
            shift = paths[n, x] - paths[n, o] + seated * paths[n, -1]
            matchups = shift, expected, (games + prior) * self.tally.copies, prior
            found[:, n] = intervals.margins(variance[n], *matchups, risk)
        return found * ELO_PER_LOGIT


def ratings(games: pd.DataFrame, anchor: str | None = None) -> pd.DataFrame:
    """A row for each board and player, best first: `elo`, and its 95% interval `low` to `high`.

    Ratings have a mean of 0 on each board. With `anchor`, they and their intervals are differences
    from that player, who is exactly 0. `advantage` is what moving first is worth on the board, in
    Elo. Ratings can be compared only within a `group`: the players that a chain of games links.
    """
    tables = [best_first(board_ratings(t, fit(t), anchor)) for t in tallies(Games(games))]
    return stack(tables, COLUMNS)


def board_ratings(tally: Tally, fitted: Fit, anchor: str | None = None) -> pd.DataFrame:
    """One board's ratings, in the order of `tally.players`."""
    elo, zero = fitted.elo, None
    if anchor is not None:
        name = str(anchor).strip()
        if name not in tally.players:
            name = {player.lower(): player for player in tally.players}.get(name.lower(), name)
        if name not in tally.players:
            raise ArenaError(
                f"the anchor {shorten(name)} has no games on {tally.board}: "
                + suggestion(name, tally.players)
            )
        zero = tally.players.index(name)
        elo = elo - elo[zero] * (fitted.group == fitted.group[zero])
    below, above = fitted.margins(against=zero)
    columns = [tally.board, tally.players, elo, elo - below, elo + above]
    return pd.DataFrame(dict(zip(COLUMNS, [*columns, fitted.advantage, fitted.group], strict=True)))


def best_first(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values(["group", "elo"], ascending=[True, False])


def fit(tally: Tally) -> Fit:
    results = tally.grid(tally.evidence)
    results[..., [O_WINS, X_WINS]] += _prior(results.sum(axis=2))[..., None] / 2
    # Every game counts towards a rating, as towards a score. Repeats only add to the noise.
    results *= tally.grid(tally.copies)[..., None]
    games, points = results.sum(axis=2), results @ POINTS
    group, seated = _groups(games + games.T > 0), tally.played_out()

    # Games fix only differences within a group. The first block pins each group's mean to 0.
    pinned = np.zeros((len(group) + 1, len(group) + 1))
    pinned[:-1, :-1] = group[:, None] == group
    pinned[-1, -1] = _VAGUE_PRECISION

    parameters = np.zeros(len(pinned))
    for _ in range(_MAX_STEPS):
        expected = _expected(parameters, seated)
        curvature = _spread(games * expected * (1 - expected), seated) + pinned
        gradient = _credit(points - games * expected, seated) - pinned @ parameters
        step = np.linalg.solve(curvature, gradient).astype(np.float64)
        longest = np.abs(_logits(step, seated)[games > 0]).max(initial=0)
        parameters += step / max(longest, 1)  # Newton's method may overshoot beyond one logit
        if longest < 1e-9:
            break

    # The sandwich estimate takes the noise from the games themselves. The model's own variance
    # would be far too large where most games are drawn, or decided by the opening.
    inverse = np.linalg.inv(curvature).astype(np.float64)
    covariance = inverse @ _noise(tally, results, expected, seated) @ inverse
    alone = np.flatnonzero(np.bincount(group)[group] == 1)
    covariance[alone, alone] = 1 / _VAGUE_PRECISION
    # The pinning of a group's mean is no part of how its ratings move together.
    inverse[:-1, :-1] -= pinned[:-1, :-1] / np.bincount(group)[group] ** 2
    return Fit(parameters, covariance, inverse, group, tally, seated)


def _prior(games: Floats) -> Floats:
    """Give each player one more game, half won and half lost, shared out like its real ones.

    That keeps a 100% score finite, and leaves some doubt after nothing but draws.
    """
    played = games.sum(axis=0) + games.sum(axis=1)
    played[played == 0] = 1  # both sides forfeited each of its games
    return np.asarray((games / played[:, None] + games / played) / 2)


def _groups(met: np.ndarray) -> Codes:
    group = np.zeros(len(met), np.int64)
    while not group.all():
        number, found = group.max() + 1, np.array([group.argmin()])
        while len(found):
            group[found] = number
            found = np.flatnonzero(met[found].any(axis=0) & (group == 0))
    return group


def _logits(parameters: Floats, seated: Floats) -> Floats:
    """X's edge in each matchup. It is d · parameters, with d = (+1 for X, −1 for O, seated)."""
    return np.asarray(parameters[:-1, None] - parameters[:-1] + seated * parameters[-1])


def _expected(parameters: Floats, seated: Floats) -> Floats:
    return np.asarray((1 + np.tanh(_logits(parameters, seated) / 2)) / 2)


def _credit(weights: Floats, seated: Floats) -> Floats:
    """The sum over matchups of weight × d."""
    return np.append(weights.sum(axis=1) - weights.sum(axis=0), (weights * seated).sum())


def _spread(weights: Floats, seated: Floats) -> Floats:
    """The sum over matchups of weight × d dᵀ."""
    both = weights + weights.T
    spread = np.empty((len(both) + 1, len(both) + 1))
    spread[:-1, :-1] = np.diag(both.sum(axis=1)) - both
    spread[-1] = spread[:, -1] = _credit(weights * seated, seated)
    return spread


def _noise(tally: Tally, results: Floats, expected: Floats, seated: Floats) -> Floats:
    """The variance of the likelihood's gradient. One sample is an opening's two games, with all
    their copies."""
    surprise, copies = POINTS - expected[..., None], tally.grid(tally.copies)
    noise = _spread((results * surprise**2).sum(axis=2) * copies, seated)
    noise[-1, -1] += _VAGUE_PRECISION

    own, twin = surprise[tally.x, tally.o], surprise[tally.o, tally.x]
    together = np.einsum("mrt,mr,mt->m", tally.by_twin[..., :NO_TWIN], own, twin)
    shared = _spread(tally.grid(together) * np.maximum(copies, copies.T), seated)
    # Twins swap seats, so an opening that favours X cancels in the ratings and doubles in the
    # advantage.
    shared[:-1, :-1] *= -1
    return noise + shared
