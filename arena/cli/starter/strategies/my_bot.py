"""Your own players. A spec can name each by its function: my_bot, or minimax(utility=pressure)."""

from arena import Position, line_utility, strategy, tunable


@strategy
def my_bot(pos: Position) -> list[int]:
    """Win if it can, block if it must, and else be happy with any move."""
    return pos.wins or pos.blocks or pos.moves


@line_utility
def pressure(
    mine: int, theirs: int, *, growth: float = tunable(4.0, 1, 10), fear: float = tunable(1.0, 0, 3)
) -> float:
    """Score one line from the marks that each side has on it."""
    return 0 if mine and theirs else growth**mine - fear * growth**theirs
