"""The proof-number search, against alpha-beta, the twin and outside answers."""

import json
import random
from collections import Counter

import pytest

import arena
from arena.engine.plan import UNLIMITED
from arena.engine.solver import Solver
from arena.engine.watch import Watch
from arena.engine.workspace import Workspace
from tests import naive

WORDS = {1: "win", 0: "draw", -1: "loss"}
# With the fewest marks to try on each.
BOARDS = {"3x3": 0, "3x4": 0, "4x4k3": 0, "3x3x3": 0, "2x3x3k3": 0, "2x5k2": 0, "4x4": 2, "4x5": 2}
BOARDS |= {"5x5k4": 3, "5x6k4": 7, "4x7": 6, "2x4x4k4": 10, "5x5": 4, "5x6k5": 8, "6x6k4": 14}


def positions(board, count):
    """Most have no threat on the board, as those that do are soon settled."""
    game, rng = arena.Game(board), random.Random(board)
    for _ in range(count):
        position = game.position()
        for _ in range(rng.randint(BOARDS[board], game.size - 3)):
            following = map(position.play, rng.sample(position.moves, len(position.moves)))
            calm = (p for p in following if not p.winner and (not p.blocks or rng.random() < 0.1))
            position = next(calm, position)
        yield position


def answers(game, ask, by_proof_numbers=True, **settings):
    solver = Solver(game, UNLIMITED, **settings)
    solver.uses_proof_numbers = by_proof_numbers
    return solver.consult(ask)


@pytest.mark.parametrize("board", BOARDS)
def test_it_agrees_with_alpha_beta(board):
    game, tried = arena.Game(board), list(positions(board, 600))

    def ask(solver):
        return [(solver.reaches(p, (), i % 2), solver.value(p)) for i, p in enumerate(tried)]

    expected = answers(game, ask, by_proof_numbers=False)
    assert answers(game, ask) == expected
    seen = Counter(value for _, value in expected)
    assert seen[1] and (seen[-1] or seen[0])


@pytest.mark.parametrize("board", ["3x3", "3x4", "4x4", "4x5", "5x5k4", "5x5", "2x4x4k4"])
def test_a_side_that_is_said_to_have_no_win_has_none(board):
    twin, workspace, seen = naive.board(board), Workspace(arena.Game(board), Watch()), set()
    for seed in range(60):
        cells = twin.quiet_position(seed, 4 + seed % 4)
        workspace.set_up(naive.position(twin.game, cells))
        for side, seat in enumerate("XO"):
            seen.add(said := workspace.call("solvers.draws.cannot_win", side))
            assert not (
                said and twin.value(cells) * (1 if naive.to_move(cells) == seat else -1) > 0
            )
    assert seen == {True, False}


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.slow
def test_the_solved_positions_of_the_cube(reference):
    game, cases = arena.Game("4x4x4"), rows(reference / "qubic_positions.jsonl")
    found = answers(game, lambda s: [s.value(game.position(case["position"])) for case in cases])
    assert [WORDS[value] for value in found] == [case["value"] for case in cases]
    assert len(cases) == 200


@pytest.mark.slow
def test_each_of_patashniks_moves_keeps_the_win(reference):
    game, cases = arena.Game("4x4x4"), rows(reference / "patashnik.jsonl")

    def ask(solver):
        return [solver.move_reaches(game.position(c["position"]), c["move"], 1) for c in cases]

    assert answers(game, ask) == [True] * 2929


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "value"),
    [
        *((board, 1) for board in ("4x4x4", "4x9k4", "6x6k4", "5x6k4")),
        *((board, 0) for board in ("4x6k4", "4x8k4", "6x6k5", "7x7k5")),
    ],
)
def test_the_values_of_hard_boards(board, value):
    game = arena.Game(board)
    assert answers(game, lambda solver: solver.value(game.position())) == value


def test_a_full_graph_is_emptied_for_the_next_question():
    game, tried = arena.Game("5x6k4"), list(positions("5x6k4", 300))

    def ask(solver):
        return list(map(solver.value, tried)), solver.lacks_memory

    expected, _ = answers(game, ask)
    cramped, lacks_memory = answers(game, ask, memory=30_000)
    assert lacks_memory and 0 < cramped.count(None) < 100
    assert all(found in (value, None) for found, value in zip(cramped, expected, strict=True))
