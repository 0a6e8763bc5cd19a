"""Say in sentences what one board's figures show, and where they could mislead."""

import math
from collections.abc import Sequence

import numpy as np

from arena.analysis.elo import RISK, plus_minus, z_for
from arena.analysis.examples import FaultTally
from arena.analysis.games import DRAW, O_WINS, X_WINS
from arena.analysis.ratings import Fit
from arena.analysis.tally import FAULTS, Tally
from arena.errors import counted
from arena.game.board import Game, advice_on_board
from arena.game.naming import common_name
from arena.game.openings import Openings

_NAMED = 3  # players, pairings or groups in one note; the rest are counted


def verdict(tally: Tally, fit: Fit, boards: int = 1) -> str:
    """Who is strongest, in each group of players that can be compared.

    Among many equals, luck alone parts the best from the worst. So the risk of a false claim is
    shared out among every two players, on each of a run's `boards`.
    """
    comparisons = sum(math.comb(size, 2) for size in np.bincount(fit.group).tolist())
    risk = RISK / (boards * max(comparisons, 1))
    ranking = np.argsort(-fit.elo, kind="stable")
    groups = [ranking[fit.group[ranking] == group] for group in np.unique(fit.group)[:_NAMED]]
    if len(groups) == 1:
        return f"On {common_name(tally.board)}, {_leaders(tally, fit, ranking, risk)}."
    return " ".join(
        f"In group {number} on {common_name(tally.board)}, {_leaders(tally, fit, group, risk)}."
        for number, group in enumerate(groups, 1)
    )


def notes(tally: Tally, fit: Fit, faults: list[FaultTally]) -> list[str]:
    found = (
        _disconnected(tally, fit),
        _gauntlet(tally) or _unmet(tally, fit),
        _one_result(tally),
        _perfect_scores(tally),
        _repeated(tally),
        _cycle(tally),
        _forfeits(tally, faults),
        _double_forfeits(tally),
    )
    return [note for note in found if note]


def _leaders(tally: Tally, fit: Fit, ranking: np.ndarray, risk: float) -> str:
    names, best = tally.players, ranking[0]
    if len(ranking) == 1:
        return f"{names[best]} has no result against another player"
    lead, (above, below) = fit.elo[best] - fit.elo, fit.margins(against=best)
    _, luck = fit.margins(against=best, risk=risk)
    level = [player for player in ranking[1:] if lead[player] <= luck[player]]
    beaten = [player for player in ranking[1:] if lead[player] > luck[player]]
    tie = f"these games cannot tell {_listed([names[player] for player in (best, *level)])} apart"
    if not beaten:
        return tie
    rival = beaten[0]
    margin = plus_minus(below[rival], above[rival])
    gap = f"{names[rival]} by {max(lead[rival], 1):.0f} {margin} Elo"
    if level:
        return f"{tie}; {names[best]} is stronger than {gap}"
    rest = ", and leads the rest too" if len(beaten) > 1 else ""
    return f"{names[best]} is stronger than {gap}{rest}"


def _disconnected(tally: Tally, fit: Fit) -> str | None:
    groups = int(fit.group.max())
    if groups == 1:
        return None
    members = [
        f"group {group} is {_listed(np.array(tally.players)[fit.group == group].tolist())}"
        for group in range(1, min(groups, _NAMED) + 1)
    ]
    return (
        f"The players fall into {groups} groups with no games between them, so ratings can be "
        f"compared only within a group: {'; '.join(members)}."
    )


def _gauntlet(tally: Tally) -> str | None:
    if not (name := tally.gauntlet):
        return None
    return (
        f"This is a gauntlet: every game has {name} in it. Its score is against the others, and "
        "theirs are against it alone, so compare the players by Elo and not by score."
    )


def _unmet(tally: Tally, fit: Fit) -> str | None:
    games = tally.grid(tally.games)
    pairings = np.argwhere(np.triu(games + games.T == 0, 1))
    if not len(pairings) or fit.group.max() > 1:
        return None
    one, other = (tally.players[player] for player in pairings[0])
    more = f", nor have {counted(len(pairings) - 1, 'other pair')}" if len(pairings) > 1 else ""
    return (
        f"{one} and {other} have not met{more}. So scores are against different opponents: "
        "compare the players by Elo."
    )


def _one_result(tally: Tally) -> str | None:
    results = tally.results.sum(axis=0)
    if results.max() < results.sum() or results.sum() == 1 or tally.double_forfeits.any():
        return None
    what = {X_WINS: "X won every game", O_WINS: "O won every game", DRAW: "Every game was drawn"}
    advice = advice_on_board(Game(tally.board)) if results[DRAW] else ""
    advice = advice or "Longer random --openings may separate the players."
    return f"{what[int(results.argmax())]}, whoever played. {advice}"


def _perfect_scores(tally: Tally) -> str | None:
    records = tally.head_to_head().sum(axis=1)
    clauses = []
    for verb, result in (("won", X_WINS), ("lost", O_WINS)):
        if len(players := np.flatnonzero(records[:, result] == records.sum(axis=1))):
            clauses.append(f"{_listed([tally.players[p] for p in players])} {verb} every game")
    if not clauses:
        return None
    return (
        f"{', while '.join(clauses)}. Such a score has no finite rating: the true gap may be far "
        "larger, and that doubt widens everyone's interval."
    )


def _repeated(tally: Tally) -> str | None:
    repeats, games = tally.grid(tally.repeats), tally.grid(tally.results.sum(axis=1))
    repeats, games = repeats + repeats.T, games + games.T
    if not len(pairings := np.argwhere(np.triu(repeats))):
        return None
    one, other = max(pairings, key=lambda pairing: repeats[*pairing] / games[*pairing])
    played, different = int(games[one, other]), int(games[one, other] - repeats[one, other])
    others, plies = len(pairings) - 1, Openings.plenty_for(Game(tally.board)).plies
    return (
        f"{tally.players[one]} and {tally.players[other]} repeat themselves, so their "
        f"{counted(played, 'game')} count as {different:,}"
        + (f". The same goes for {counted(others, 'other pairing')}" if others else "")
        + f". A repeat is no new evidence: for narrower intervals, use --openings {plies} in a "
        "new run."
    )


def _cycle(tally: Tally) -> str | None:
    """The shortest circle of players who each beat the next by more than luck would."""
    results = tally.grid(tally.evidence)
    wins = results[..., X_WINS] + results[..., O_WINS].T
    losses = wins.T
    # A sign test, made stricter for each further pairing that could pass it by luck.
    z = z_for(2 * RISK / max(len(tally.x), 2))
    beats = wins - losses > z * np.sqrt(wins + losses)

    walks = [beats]  # walks[n][a, b]: n + 1 victories lead from a to b
    while walks[-1].any() and not walks[-1].diagonal().any():
        walks.append(walks[-1].astype(np.float32) @ beats.astype(np.float32) > 0)
    if not walks[-1].any():
        return None
    circle = [walks[-1].diagonal().argmax()]
    for walk in reversed(walks[:-1]):
        circle.append((beats[circle[-1]] & walk[:, circle[0]]).argmax())
    first, *rest = (tally.players[player] for player in [*circle, circle[0]])
    return (
        f"There is a cycle, which no single rating can show: {first} beats "
        f"{', which beats '.join(rest)}. See the crosstable."
    )


def _forfeits(tally: Tally, faults: list[FaultTally]) -> str | None:
    if not faults:
        return None
    players = list(dict.fromkeys(fault.player for fault in faults))
    note = (
        f"Forfeits count as losses: {_listed(players)} forfeited "
        f"{sum(fault.games for fault in faults):,} of the {counted(tally.games.sum(), 'game')}."
    )
    games, forfeits = tally.games, tally.spent[:, 0, FAULTS] - tally.double_forfeits
    x_always_fails = tally.grid(forfeits == games)
    for one, other in np.argwhere(np.triu(x_always_fails * x_always_fails.T, 1))[:1]:
        pairing = f"{tally.players[one]} and {tally.players[other]}"
        note += f" In every game between {pairing}, X failed first and so O won."
    return note


def _double_forfeits(tally: Tally) -> str | None:
    if not (games := int(tally.double_forfeits.sum())):
        return None
    return (
        f"In {counted(games, 'game')}, a player that failed to load met one that failed too. Such "
        "a game has no winner. It is a loss for both in the standings, and no part of the ratings."
    )


def _listed(names: Sequence[str]) -> str:
    if len(names) > _NAMED + 1:
        names = [*names[:_NAMED], f"{len(names) - _NAMED} others"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
