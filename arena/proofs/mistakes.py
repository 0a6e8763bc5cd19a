"""Sort holes by the kind of mistake, in the words that a teacher would use."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from arena.engine.holes import Hole
from arena.errors import counted
from arena.game.board import Game
from arena.game.position import Position, reached

_VALUES = {1: "win", 0: "draw", -1: "loss"}

# A mistake is a sentence with a place for its count, and the noun that is counted.
Mistake = tuple[str, str]


def kind_of(hole: Hole) -> str:
    """As `blunders` has it. Under the goal `fastest`, a slower win is a win-to-win."""
    return "-to-".join(_VALUES[sign] for sign in hole.signs)


def count_mistakes(game: Game, holes: Iterable[Hole]) -> list[str]:
    """Such as "misses 12 blocks on the diagonals", the commonest first."""
    counts = Counter(_mistake(game, hole) for hole in holes)
    return [words.format(counted(n, noun)) for (words, noun), n in counts.most_common()]


def _mistake(game: Game, hole: Hole) -> Mistake:
    """The plainest one that is made in the position."""
    position, (before, after) = reached(game, hole.cells), hole.signs
    if wins := position.wins:
        return "misses {} " + _where(position, wins[0], position.to_move), "win"
    played = [position.play(cell) for cell in hole.played]
    if any(each.wins for each in played):
        if blocks := position.blocks:
            return "misses {} " + _where(position, blocks[0], played[0].to_move), "block"
        return "plays right under a winning cell of the opponent's, in {}", "position"
    if before == 1 and _can_fork(position):
        return "misses {}", "fork"
    if after == -1 and any(map(_can_fork, played)):
        return "allows {}", "fork"
    if before == after:
        return ("puts off {}", "win") if after == 1 else ("hastens {}", "defeat")
    return ("walks into {}", "deeper trap") if after == -1 else ("misses {}", "deeper win")


def _can_fork(position: Position) -> bool:
    """Can the side to move make two threats at once, and leave the opponent no win?"""
    following = map(position.play, position.blocks or position.moves)
    return any(len(after.blocks) > 1 and not after.wins for after in following)


def _where(position: Position, cell: int, mark: str) -> str:
    """The direction of a line that this mark would complete in that cell."""
    game, cells = position.game, position.cells
    lines = (line for line in game.lines if cell in line)
    line = next(line for line in lines if all(cells[at] == mark for at in line if at != cell))
    return _direction(game, line[0], line[1])


@lru_cache(maxsize=4096)
def _direction(game: Game, first: int, second: int) -> str:
    places = zip(game.coordinates(first)[::-1], game.coordinates(second)[::-1], strict=True)
    axes = [axis for axis, (one, other) in enumerate(places) if one != other]
    if len(axes) > 1:
        return "on the diagonals"
    return {0: "in the rows", 1: "in the columns"}.get(axes[0], "through the layers")
