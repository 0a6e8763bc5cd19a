"""Why a game was lost."""

import json
from pathlib import Path

import pytest

import arena
from arena.game.position import replay
from arena.solving.losses import why_lost
from arena.solving.oracle import Cause, Loss, Oracle, published
from tests import naive

CUBE = arena.Game("4x4x4")


def loss_of(game, moves, opening, budget):
    return Oracle(game, budget).consult(lambda oracle: why_lost(oracle, moves, opening))[0]


def lost_games(players, board, **settings):
    games = arena.run(players, board, **settings).query("reason == 'line'")
    return [(row.game, [int(cell) for cell in row.moves.split()]) for row in games.itertuples()]


@pytest.mark.parametrize(("board", "causes"), [("3x3", 2), ("3x4", 3)])
def test_the_cause_agrees_with_the_twin(board, causes):
    twin, seen = naive.board(board), set()
    for _, moves in lost_games(["medium", "minimax(2)"], board, games=60, openings=2):
        before = replay(twin.game.position(), moves)[len(moves) % 2 : -1 : 2]
        ply = max((p.ply + 1 for p in before if twin.value(p.cells) >= 0), default=0)
        cause = Cause.BLUNDER if ply > 2 else Cause.OPENING if ply else Cause.START
        assert loss_of(twin.game, moves, 2, 10**9) == Loss(cause, ply)
        seen.add(cause)
    assert len(seen) == causes


def test_on_the_cube_a_marked_move_loses_and_a_blunder_had_a_way_out():
    seen = set()
    for _, moves in lost_games(["minimax(2)", "minimax(4)"], CUBE, games=8):
        loss, positions = loss_of(CUBE, moves, 0, 10**7), replay(CUBE.position(), moves)
        assert arena.solve(positions[loss.ply], detail="value").value == "win"
        if loss.cause == Cause.BLUNDER:
            assert arena.solve(positions[loss.ply - 1], detail="value").value != "loss"
        seen.add(loss.cause)
    assert seen == {Cause.BLUNDER, Cause.LATEST}


def test_the_published_first_moves_are_the_corners_and_centres():
    known = {cell: published(CUBE.position().play(cell)) for cell in range(64)}
    on_seven_lines = [cell for cell in known if sum(cell in line for line in CUBE.lines) == 7]
    assert [cell for cell in known if known[cell]] == on_seven_lines
    solution = arena.solve(CUBE.position().play(21), detail="value")
    assert (solution.value, solution.source, known[21].value) == ("loss", None, -1)


def test_a_missed_block_is_called_that():
    game, moves = arena.Game("9x9k5"), [0, 80, 1, 71, 2, 60, 3, 44, 4]
    assert loss_of(game, moves, 0, 10**5) == Loss(Cause.MISSED_BLOCK, 8)
    assert loss_of(game, moves, 8, 10**5) == Loss(Cause.OPENING)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "players", "openings", "cause", "words"),
    [
        ("3x3x3", ["perfect", "medium"], 0, "start", "lost from the start"),
        ("3x3", ["perfect", "b=perfect"], 3, "opening", "The opening had decided it"),
        ("15x15k5", ["minimax(2)", "first"], 0, "latest", "too hard to solve"),
    ],
)
def test_replay_and_the_report_say_which_it_is(cli, board, players, openings, cause, words):
    game, _ = lost_games(players, board, games=4, openings=openings, out="run")[0]
    assert json.loads(cli("replay", "run", game, "--json").stdout)["loss"]["cause"] == cause
    assert words in " ".join(cli("replay", "run", game).stdout.split())
    assert words in Path("run/report.html").read_text()


def test_blunders_on_the_cube_are_found_and_true():
    with pytest.warns(UserWarning, match="not judged"):
        found = arena.blunders(arena.run(["minimax(2)", "minimax(3)"], CUBE, games=3))
    assert found.game.nunique() >= 3
    for row in found.itertuples():
        position, (before, after) = CUBE.position(row.position), row.kind.split("-to-")
        opposite = {"loss": "win", "draw": "draw"}[after]
        assert arena.solve(position, detail="value").value == before
        assert arena.solve(position.play(row.played), detail="value").value == opposite
        assert row.safe and row.played not in row.safe
