"""The solvers with gravity, against each other, the twin and outside answers."""

import os
import random
from collections import Counter

import pytest

import arena
from arena.engine.plan import UNLIMITED
from arena.engine.solver import Solver, sign
from arena.solving.oracle import published
from tests import naive

CONNECT4 = arena.Game("connect4")
# With the most empty cells to try on each. They have every parity of side, and up to 64 cells.
BOARDS = {"3x3g": 9, "4x4g": 16, "4x5k3g": 20, "5x4g": 18, "5x5k4g": 17, "connect4": 18}
BOARDS |= {"7x6k5g": 15, "8x8k4g": 16, "8x8k6g": 14, "2x9k3g": 16, "3x6k2g": 18, "9x3k3g": 22}
BOARDS |= {"3x3x3g": 20, "score4": 16, "4x2x3k3g": 20, "3x2x4k4g": 14, "4x2x2x4k4g": 13}


def positions(board, count, most_empty):
    """Nobody takes a win or allows one, while that can be helped."""
    game, rng = arena.Game(board), random.Random(board)
    for _ in range(count):
        position, plies = game.position(), game.size - rng.randint(2, most_empty)
        while position.ply < plies:
            following = [*map(position.play, rng.sample(position.moves, len(position.moves)))]
            if not (following := [after for after in following if not after.winner]):
                break
            position = next((after for after in following if not after.wins), following[0])
        yield position


def answers(game, ask):
    return Solver(game, UNLIMITED).consult(ask)


@pytest.fixture
def without_bitboards(monkeypatch):
    def switch(small_cells):
        monkeypatch.setattr("arena.engine.bitboards.WORD_BITS", 0)
        monkeypatch.setattr("arena.engine.solver.SOLVABLE_CELLS", small_cells)

    return switch


@pytest.mark.parametrize("board", BOARDS)
def test_the_three_solvers_agree(board, without_bitboards):
    game, tried = arena.Game(board), list(positions(board, 250, BOARDS[board]))

    def exactly(solver):
        return [(solver.reaches(p, (), n % 9 - 4), solver.value(p, (), True)) for n, p in pairs]

    def signs(solver):
        return [solver.value(position) for position in tried]

    pairs = list(enumerate(tried))
    by_bitboards, their_signs = answers(game, exactly), answers(game, signs)
    without_bitboards(small_cells=512)
    assert answers(game, exactly) == by_bitboards
    without_bitboards(small_cells=0)  # so by proof numbers
    assert answers(game, signs) == their_signs == [sign(value) for _, value in by_bitboards]
    assert len(Counter(their_signs)) > 1


@pytest.mark.parametrize("board", ["4x4g", "4x4k3g", "connect4", "3x3x3g", "9x8k5g"])
def test_every_move_against_the_twin(board):
    twin = naive.board(board)
    for position in positions(board, 25, 8):
        if position.cells.count(".") <= 8:
            values, solution = twin.move_values(position.cells), arena.solve(position)
            assert solution.fastest == naive.best_of(values)
            assert solution.fastest == arena.player("perfect").choices(position)
            assert solution.best == naive.best_of({c: sign(v) for c, v in values.items()})


def pons_score(solution):
    marks_of_winner = (solution.position.ply + (solution.plies or 0) + 1) // 2
    return {"win": 1, "draw": 0, "loss": -1}[solution.value] * (22 - marks_of_winner)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["L3_R1", "L2_R1", "L1_R1"])
def test_ponss_easy_sets(name, reference):
    rows = [line.split() for line in (reference / "connect4" / f"Test_{name}").open()]
    solutions = [arena.solve(CONNECT4.position(moves=moves), detail="plies") for moves, _ in rows]
    assert list(map(pons_score, solutions)) == [int(score) for _, score in rows]
    assert len(rows) == 1000


@pytest.mark.parametrize("has_bitboards", [True, False])
def test_tromps_values(has_bitboards, without_bitboards):
    if not has_bitboards:
        without_bitboards(small_cells=30)
    for board in ("4x4g", "4x5g", "5x4g", "5x5k4g")[: None if has_bitboards else 3]:
        assert arena.solve(board, detail="value").value == "draw"
    solution = arena.solve("4x6g", detail="plies")
    assert (solution.value, solution.plies) == ("loss", 24)


@pytest.mark.slow
def test_o_can_win_an_empty_board_by_proof_numbers_too(without_bitboards):
    """X cannot steal O's strategy, since a mark may harm it."""
    without_bitboards(small_cells=0)
    assert arena.solve("4x6g", detail="value").value == "loss"


@pytest.mark.slow
def test_connect_four_is_won_from_the_middle():
    solution = arena.solve("connect4", detail="value", time_limit=None)
    assert (solution.value, solution.best, solution.source) == ("win", [38], None)
    assert [published(CONNECT4.position(moves=str(n))) is not None for n in (3, 4)] == [False, True]


ON_ANY_PROCESSOR = """
import arena
solution = arena.solve("4x6g", detail="plies")
print(solution.value, solution.plies, arena.solve("3x3x3g", detail="plies").plies)
"""


@pytest.mark.slow
def test_it_runs_without_avx(python, tmp_path):
    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": tmp_path}
    said = python("-c", ON_ANY_PROCESSOR, env=os.environ | plain | {"NUMBA_BOUNDSCHECK": "0"})
    assert said.stdout == f"loss 24 {arena.solve('3x3x3g', detail='plies').plies}\n", said.stderr
