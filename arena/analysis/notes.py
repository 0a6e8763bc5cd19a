"""Say in sentences what one board's figures show, and where they could mislead."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from arena.analysis.elo import plus_minus
from arena.analysis.examples import FaultTally, Repeat
from arena.analysis.games import DRAW, O_WINS, X_WINS
from arena.analysis.ratings import Fit
from arena.analysis.tally import FAULTS, Tally
from arena.errors import counted
from arena.game.board import Game, advice_on_board

_NAMED = 3  # players, pairings or groups in one note; the rest are counted


def verdict(tally: Tally, fit: Fit) -> str:
    """Who is strongest, in each group of players that can be compared."""
    ranking = np.argsort(-fit.elo, kind="stable")
    groups = [ranking[fit.group[ranking] == group] for group in np.unique(fit.group)[:_NAMED]]
    if len(groups) == 1:
        return f"On {tally.board}, {_leaders(tally, fit, ranking)}."
    return " ".join(
        f"In group {number} on {tally.board}, {_leaders(tally, fit, group)}."
        for number, group in enumerate(groups, 1)
    )


def notes(tally: Tally, fit: Fit, repeats: list[Repeat], faults: list[FaultTally]) -> list[str]:
    found = (
        _disconnected(tally, fit),
        _one_result(tally),
        _perfect_scores(tally),
        _repeated(repeats),
        _cycle(tally),
        _forfeits(tally, faults),
        _double_forfeits(tally),
    )
    return [note for note in found if note]


def _leaders(tally: Tally, fit: Fit, ranking: np.ndarray) -> str:
    names, best = tally.players, ranking[0]
    if len(ranking) == 1:
        return f"{names[best]} has played only itself"
    lead, (above, below) = fit.elo[best] - fit.elo, fit.margins(against=best)
    level = [player for player in ranking[1:] if lead[player] <= below[player]]
    beaten = [player for player in ranking[1:] if lead[player] > below[player]]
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


def _repeated(repeats: list[Repeat]) -> str | None:
    if not repeats:
        return None
    first, others = repeats[0], len(repeats) - 1
    return (
        f"{first.players[0]} and {first.players[1]} repeat themselves: a sample of "
        f"{first.games} of their games has only {counted(first.different, 'different one')}"
        + (f". The same goes for {counted(others, 'other pairing')}" if others else "")
        + ". A repeat is no new evidence, so the intervals are too narrow: add --openings 2."
    )


def _cycle(tally: Tally) -> str | None:
    """The shortest circle of players who each beat the next by more than luck would."""
    results = tally.head_to_head()
    wins, losses = results[..., X_WINS], results[..., O_WINS]
    # A sign test, made stricter for each further pairing that could pass it by luck.
    z = NormalDist().inv_cdf(1 - 0.05 / max(len(tally.x), 2))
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
        f"{sum(fault.games for fault in faults):,} of the {counted(tally.results.sum(), 'game')}."
    )
    games, forfeits = tally.results.sum(axis=1), tally.spent[:, 0, FAULTS] - tally.double_forfeits
    x_always_fails = tally.grid(forfeits == games)
    for one, other in np.argwhere(np.triu(x_always_fails * x_always_fails.T, 1))[:1]:
        pairing = f"{tally.players[one]} and {tally.players[other]}"
        note += f" In every game between {pairing}, X failed first and so O won."
    return note


def _double_forfeits(tally: Tally) -> str | None:
    if not (games := int(tally.double_forfeits.sum())):
        return None
    return (
        f"In {counted(games, 'game')}, a player that failed to load met one that failed too. The "
        "games table has a draw there, and the standings have a loss for both."
    )


def _listed(names: Sequence[str]) -> str:
    if len(names) > _NAMED + 1:
        names = [*names[:_NAMED], f"{len(names) - _NAMED} others"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
