"""Each player's forfeits, with a game for each of its bugs."""

from collections import defaultdict
from typing import NamedTuple

from arena.analysis.examples import FaultTally
from arena.analysis.summary import BoardSummary

MOST_BUGS = 12  # that are shown of one player


class Forfeits(NamedTuple):
    place: int  # of the player, in the ratings
    player: str
    shown: list[FaultTally]  # the commonest first
    rarer: list[FaultTally]

    @property
    def games(self) -> int:
        return sum(bug.games for bug in (*self.shown, *self.rarer))


def forfeits_by_player(board: BoardSummary, most: int) -> list[Forfeits]:
    """With about `most` bugs shown in all, but one at least for each of the `most` best players."""
    bugs: dict[str, list[FaultTally]] = defaultdict(list)
    for bug in (*board.faults, *board.examples.double_forfeits()):
        bugs[bug.player].append(bug)
    faulty = [(n, name) for n, name in enumerate(board.standings["player"]) if name in bugs][:most]
    each = min(MOST_BUGS, most // max(len(faulty), 1))
    return [Forfeits(n, name, bugs[name][:each], bugs[name][each:]) for n, name in faulty]
