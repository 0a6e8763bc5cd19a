import pandas as pd
import pytest

import arena
from tests import naive

KINDS = {(1, 0): "win-to-draw", (1, -1): "win-to-loss", (0, -1): "draw-to-loss"}


def test_blunders_agree_with_the_twin():
    games = arena.run(["random", "medium", "perfect"], ["3x3", "2x4k3"], games=40, openings=1)
    expected = []
    for game in games.itertuples():
        twin = naive.board(game.board)
        cells = twin.start
        for ply, cell in enumerate(map(int, game.moves.split()), 1):
            signs = {c: (v > 0) - (v < 0) for c, v in twin.move_values(cells).items()}
            if ply > 1 and (kind := KINDS.get((max(signs.values()), signs[cell]))):
                player = game.x if ply % 2 else game.o
                expected.append(
                    [game.game, game.board, player, ply, cells, cell, naive.best_of(signs), kind]
                )
            cells = naive.put(cells, cell)
    found = arena.blunders(games)
    assert found.to_numpy().tolist() == expected
    assert set(found.kind) == set(KINDS.values()) and set(found.player) == {"random", "medium"}


@pytest.mark.slow
def test_positions_that_are_too_hard_are_counted_in_a_warning():
    with pytest.warns(UserWarning, match="too hard to solve"):
        found = arena.blunders(arena.run(["random", "random"], "4x4x4", games=3))
    assert len(found) > 0


def test_a_foreign_table_with_an_illegal_move_names_the_row():
    table = pd.DataFrame({"board": ["3x3"], "x": "a", "o": "b", "winner": "x", "moves": "0 0"})
    with pytest.raises(arena.ArenaError, match=r"row 0.*taken"):
        arena.blunders(table)
    assert arena.blunders(table[:0]).empty
