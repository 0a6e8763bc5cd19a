import gzip
import json
import re
from unittest.mock import Mock

import pytest

import arena
from arena.errors import Stopped
from arena.solving.solution import MoveValue
from tests import naive

WORDS = {1: "win", 0: "draw", -1: "loss"}


@pytest.mark.slow
def test_every_move_of_the_cloudwalk_data(reference):
    boards = json.loads(gzip.decompress((reference / "cloudwalk_positions.json.gz").read_bytes()))
    checked = 0
    for key, board in boards["boards"].items():
        solution = arena.solve(re.sub("[0-9]", ".", key), "3x3")
        for score in board["scores"]:
            if score["move"] is None:
                assert solution.value == WORDS[score["value"]]
                continue
            plies = score["depth"] - solution.position.ply if score["value"] else None
            assert solution.moves[score["move"] - 1] == MoveValue(WORDS[score["value"]], plies)
            checked += 1
    assert checked == 16_167


def test_the_classic_faults(reference):
    for line in (reference / "classic_faults.jsonl").read_text().splitlines():
        case = json.loads(line)
        position = arena.Game(case["board"]).position(case["position"])
        solution = arena.solve(position)
        assert [solution.value, solution.best, solution.fastest] == [
            case[key] for key in ("value", "best", "fastest")
        ]
        for spec in ("perfect", "minimax", "minimax(utility=lines(mine=[1e12, 1e12]))"):
            assert arena.player(spec).choices(position) == case["fastest"]


@pytest.mark.parametrize(
    ("board", "left"),
    [
        ("3x4", 9),
        ("4x4", 8),
        ("4x4k3", 8),
        ("4x5", 8),
        ("5x5k4", 8),
        ("3x3x3", 8),
        ("4x4x4", 7),
        ("2x4k2", 8),
        ("2x2x4k4", 8),
    ],
)
def test_each_kind_of_classic_fault_on_other_boards(board, left):
    """Either side to move, wins at once and later, slow losses and last-cell wins all occur."""
    twin = naive.board(board)
    for seed in range(32):
        cells = twin.random_position(seed, twin.game.size - left + seed % 8 // 2 * (seed % 3))
        if cells.count(".") > 9:
            continue
        values, position = twin.move_values(cells), twin.game.position(cells)
        solution, best = arena.solve(position), max(values.values())
        assert solution.moves == {
            cell: MoveValue(WORDS[(v > 0) - (v < 0)], cells.count(".") - abs(v) + 1 if v else None)
            for cell, v in values.items()
        }
        assert solution.fastest == naive.best_of(values)
        assert solution.best == [c for c, v in values.items() if v >= min(best, 1) or best < 0]
        for spec in ("perfect", "minimax"):
            assert arena.player(spec).choices(position) == solution.fastest


@pytest.mark.parametrize(
    ("board", "marks"), [("4x4", 4), ("4x5", 7), ("5x5k4", 10), ("3x3x3", 2), ("4x4k3", 1)]
)
def test_the_solver_agrees_with_the_search_far_from_the_end(board, marks):
    """The search has no potential bound and no canonical keys, so the two share no shortcut."""
    for seed in range(25):
        position = arena.Game(board).position(
            naive.board(board).random_position(seed, marks + seed % 3)
        )
        by_search = arena.player("minimax").analyse(position).values
        assert arena.player("perfect").analyse(position).values == by_search


@pytest.mark.parametrize(
    ("board", "value", "plies"),
    [
        *((board, "draw", None) for board in ("3x3", "4x4", "4x5", "5x5k4")),
        ("3x4", "win", 7),
        ("4x4k3", "win", 5),
        ("3x3x3", "win", 7),
    ],
)
def test_game_values(board, value, plies):
    solution = arena.solve(board)
    assert (solution.value, solution.plies, solution.complete) == (value, plies, True)


@pytest.mark.slow
def test_the_openings_of_won_boards():
    assert [c for c, move in arena.solve("3x4").moves.items() if move.value == "loss"] == [4, 7]
    cube = arena.solve("3x3x3").moves
    assert cube.pop(13) == MoveValue("win", 7) and set(cube.values()) == {MoveValue("loss", 10)}
    solution = arena.solve("5x6k4", time_limit=None)
    assert (solution.value, solution.complete) == ("win", True)


def test_the_cube_is_solved_and_cited_only_for_lack_of_time(cli):
    result = cli("solve", "-b", "4x4x4", "--json")
    answer = json.loads(result.stdout)
    assert result.exit_code == 0 and len(answer["best"]) == 1
    assert [answer[k] for k in ("value", "plies", "source", "complete")] == [
        "win",
        None,
        None,
        False,
    ]
    result = cli("solve", "-b", "4x4x4", "--time-limit", 0.001)
    assert result.exit_code == 0 and "win" in result.stdout and "Patashnik" in result.stdout


@pytest.mark.parametrize("small_cells", [0, 30])
@pytest.mark.parametrize("board", ["3x3", "3x4", "4x4k3", "4x5"])
def test_each_detail_is_a_part_of_the_whole(monkeypatch, board, small_cells):
    positions = [naive.board(board).random_position(seed, 2 + seed % 8) for seed in range(25)]
    wholes = [arena.solve(cells, board) for cells in positions]
    monkeypatch.setattr("arena.engine.solver.SOLVABLE_CELLS", small_cells)
    for whole in wholes:
        assert arena.solve(whole.position) == whole
        value, plies = (arena.solve(whole.position, detail=d) for d in ("value", "plies"))
        assert (value.value, value.plies, value.complete) == (whole.value, None, True)
        assert (plies.value, plies.plies, plies.complete) == (whole.value, whole.plies, True)
        assert value.best and set(value.best) <= set(whole.best) >= set(plies.best)
        assert plies.fastest and set(plies.fastest) <= set(whole.fastest)


def test_unknown_when_the_memory_runs_out(cli):
    result = cli("solve", "-b", "7x7k5", "--memory-limit", 0.0001, "--detail", "value")
    assert (
        result.exit_code == 3 and "unknown" in result.stdout and "memory ran out" in result.stdout
    )
    assert cli("solve", "--detail", "all").exit_code == 2


def test_unknown_when_the_time_runs_out(cli):
    result = cli("solve", "-b", "9x9k5", "--time-limit", 0.2, "--json")
    assert (result.exit_code, json.loads(result.stdout)["value"]) == (3, "unknown")


def test_a_quick_win_on_a_huge_board_is_found_before_the_other_moves_are_valued(monkeypatch):
    monkeypatch.setattr("arena.solving.oracle.Oracle.move_value", Mock(side_effect=Stopped))
    position = arena.Game("15x15k5").position()
    for cell in (111, 0, 112, 14, 113, 224):
        position = position.play(cell)
    solution = arena.solve(position, time_limit=None)
    assert (solution.value, solution.plies, solution.fastest) == ("win", 3, [110, 114])
    assert not solution.complete
