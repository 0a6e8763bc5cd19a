"""A file of weights that cannot be used is refused, with the reason."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import arena
from arena.engine.plan import Trait
from arena.engine.watch import Watch
from arena.errors import ArenaError
from arena.players.evaluation.weights_file import read_weights
from arena.players.files import takes_file
from arena.players.player import Seat
from tests.naive_patterns import random_weights, written
from tests.tournament.same import assert_same_games

GAME = arena.Game("4x5g")


def edited(**changes):
    return lambda text: json.dumps(json.loads(text) | changes)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[: len(text) // 2], "is damaged, or not a file of weights"),
        (lambda text: "", "is damaged, or not a file of weights"),
        (lambda text: "[" * 100_000, "is damaged, or not a file of weights"),
        (lambda text: "[1, 2]", "is not a file of weights"),
        (edited(format=2), "has format 2, and this arena reads up to 1"),
        (edited(board="6x7k4g"), "has weights for the board '6x7k4g', not 4x5g"),
        (edited(cells=[[1], [2, 3]]), "its cells must be a table of 2 by 12 by 2 by 2 by 220"),
        (edited(fillings=None), "its fillings must be a table"),
        (edited(tempo=[[1.5], [0]]), "its tempo has 1.5, and a weight is a whole number"),
        (edited(tempo=[[10**30], [0]]), "from -100,000 to 100,000"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_before_any_game(damage, message):
    utility, path = written(random_weights(GAME)), Path("weights.json")
    path.write_text(damage(path.read_text()))
    for step in (f"minimax(2, {utility} + lines)", f"search(9, {utility})"):
        with pytest.raises(ArenaError, match=f"weights.json.*{re.escape(message)}"):
            arena.run([step, "random"], GAME, games=1)


def test_weights_come_back_as_they_were_written():
    weights = random_weights(GAME)
    written(weights)
    assert np.array_equal(read_weights(takes_file("", "weights.json"), GAME).values, weights.values)


def test_weights_that_tell_mirror_images_apart_cost_the_trait():
    game = arena.Game("4x4g")  # each of whose rows is its own mirror image

    def traits(**how):
        player = arena.player(f"minimax(2, {written(random_weights(game, **how))})")
        return player.plan(Seat(game, 0, Watch(), None)).steps[0].traits

    assert Trait.SYMMETRIC in traits() and Trait.OPEN_LINES not in traits()
    assert Trait.SYMMETRIC not in traits(is_symmetric=False)


@pytest.mark.parametrize(
    "step", ["minimax(2, {})", "minimax(2, {}, quiescence=True)", "search(50, {})"]
)
def test_a_book_does_not_give_the_choices_of_other_weights(step):
    arena.run(["minimax(2, patterns)", "random"], GAME, games=10, book="my.book")
    for seed in (0, 1):
        players = [step.format(written(random_weights(GAME, seed))), "random"]
        with_book = arena.run(players, GAME, games=10, book="my.book")
        assert_same_games(with_book, arena.run(players, GAME, games=10))


def test_a_stored_run_does_not_go_on_with_other_weights():
    players = [f"mine=minimax(2, {written(random_weights(GAME))})", "random"]
    arena.run(players, GAME, games=1, out="run")
    written(random_weights(GAME, seed=1))
    with pytest.raises(ArenaError, match="mine has changed"):
        arena.run(players, GAME, games=2, out="run")


def test_a_sum_has_patterns_only_once():
    with pytest.raises(ArenaError, match="only once"):
        arena.player("minimax(2, patterns + lines + patterns)")
