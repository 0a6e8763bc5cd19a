"""The gradient of a game of self-play, against a slow twin."""

import math
from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import arena
from arena.engine.features import WEIGHT_SCALE
from arena.engine.self_play import GRADIENT_SCALE, SelfPlay, Syllabus
from arena.engine.watch import Watch
from arena.game.openings import Openings
from arena.learning.pupil import FOR_SMALL_BOARDS, Pupil
from tests import naive, naive_patterns

DECAY = 0.8


def self_play(game, weights, **settings):
    search = Pupil.of(arena.player(FOR_SMALL_BOARDS), game).practice_plan(weights)
    syllabus = replace(Syllabus(search, 5, Openings(), 0, DECAY, []), **settings)
    return SelfPlay(game, syllabus, Watch())


def expected_result(score_for_x):
    return 1 / (1 + math.exp(-max(-20, min(20, score_for_x / WEIGHT_SCALE))))


def naive_gradient(twin, weights, moves, were_random):
    utility = partial(naive_patterns.score, twin, weights)
    leaf, positions = naive_patterns.settled(twin, utility), [twin.start]
    for move in moves:
        positions.append(naive.put(positions[-1], move))
    gradient, target = Counter(), {"X": 1, "O": 0, "draw": 0.5}[twin.winner(positions[-1])]
    for ply, cells in reversed([*enumerate(positions[:-1])]):
        values = twin.minimax(cells, 1, leaf)
        assert were_random[ply] or moves[ply] in naive.best_of(values)
        if len(values) > 1:
            forecast = expected_result(max(values.values()) * (-1) ** ply)
            target = forecast if were_random[ply] else DECAY * target + (1 - DECAY) * forecast
        if not twin.winning_cells(cells, "X") and not twin.winning_cells(cells, "O"):
            error = target - expected_result(utility(cells, "X"))
            for feature, count in naive_patterns.features(twin, cells).items():
                gradient[ply % 2, feature] += count * error
    return gradient


@pytest.mark.parametrize("board", ["4x4", "5x5k4g"])
def test_each_game_gives_the_gradient_of_td_lambda(board):
    twin, explored = naive.board(board), 0
    weights = naive_patterns.random_weights(twin.game, most=200)
    playing = self_play(twin.game, weights, exploration=0.2)
    for number in range(6):
        found = playing.gradient(weights, range(number, number + 1)) / GRADIENT_SCALE
        moves, were_random = playing._workspace.moves, playing._lessons["was_random"][0]
        meant = np.zeros_like(found)
        for place, amount in naive_gradient(twin, weights, moves, were_random).items():
            meant[place] = amount
        assert found == pytest.approx(meant, abs=0.005)
        explored += were_random[: len(moves)].sum()
    assert explored > 3


@pytest.mark.parametrize("opening_plies", [0, 1, 3])
def test_no_game_goes_on_from_a_held_out_opening_or_its_mirror_image(opening_plies):
    game = arena.Game("3x3")
    weights, firsts = naive_patterns.random_weights(game), set()
    settings = {"openings": Openings(opening_plies), "exploration": 0.9, "held_out": [(0,), (4,)]}
    playing = self_play(game, weights, **settings)
    for number in range(100):
        if playing.gradient(weights, range(number, number + 1)).any():
            firsts.add(playing._workspace.moves[0])
    assert firsts == {1, 3, 5, 7}
