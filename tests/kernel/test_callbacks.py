"""Compiled code counts Python's references by hand."""

import sys

import numpy as np
import pytest

import arena
from arena.game.openings import Openings
from arena.players.engines import Engines

GAME = arena.Game("20x20k15")


def play(player):
    with Engines().open(GAME, [arena.player(player)] * 2) as engine:
        return engine.play([1, 2, 3], Openings(), range(20), 60)


@pytest.mark.parametrize("answer", [[], [399], {399}, [np.int64(399)], [398, 2.0], (1, 2), 10**30])
def test_a_step_neither_keeps_nor_frees_what_it_is_given(answer):
    asked = []

    def bot(pos):
        asked.append(pos.cells)
        return answer

    player = arena.strategy(bot)
    before = sys.getrefcount(answer)
    assert len(play(player)) == 20
    assert sys.getrefcount(answer) == before
    asked.append("".join(["not", "asked"]))
    assert len({sys.getrefcount(cells) for cells in asked}) == 1


@pytest.mark.parametrize("kind", [list, set, np.array, lambda cells: [*map(np.int8, cells)]])
def test_every_kind_of_answer_likes_the_same_cells(kind):
    bot = arena.strategy(lambda pos: kind([7, 0, 7, 4]))
    start = arena.Game("3x3").position()
    assert arena.player(bot).choices(start) == [0, 4, 7]
    assert ("corner" + bot).choices(start) == [0]
