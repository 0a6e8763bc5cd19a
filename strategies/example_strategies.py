"""Three classic players. A strategy returns every move that it would accept."""

from functools import cache

from arena import Position, strategy


@strategy
def example_random(pos: Position) -> list[int]:
    """Any move, like the built-in random."""
    return pos.moves


@strategy
def example_win_block(pos: Position) -> list[int]:
    """Win if it can, and block if it must, like the built-in medium."""
    moves = pos.wins or pos.moves
    return [cell for cell in moves if cell in pos.blocks] or moves


@strategy
def example_minimax(pos: Position, depth: int = 6) -> list[int]:
    """The best moves within `depth` plies, like minimax(utility=outcome, hurry=False)."""
    best = _negamax(pos, depth)
    return [cell for cell in pos.moves if -_negamax(pos.play(cell), depth - 1) == best]


@cache
def _negamax(pos: Position, depth: int) -> int:
    """For the side to move: 1 if it can force a win in time, -1 if its opponent can, else 0."""
    if pos.winner or depth == 0:
        return -1 if pos.winner in ("X", "O") else 0
    return max(-_negamax(pos.play(cell), depth - 1) for cell in pos.moves)
