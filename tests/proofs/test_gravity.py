"""Proofs, tuning and the other commands, on boards with gravity."""

import pandas as pd
import pytest

import arena
from arena.engine.plan import Criterion, Ending
from arena.engine.shortcuts import NO_SHORTCUT, Shortcut
from arena.players.engines import Engines
from tests import naive
from tests.proofs.test_shortcuts import walked

PARITY = "parity(mine=[35,101,97], theirs=[37,104,2], my_threats=248, their_threats=11157)"


@pytest.mark.parametrize(
    ("board", "utility", "verdict"),
    [
        ("4x4g", "lines", "refuted"),
        ("4x4g", "lines(mine=[1,17,136], theirs=[5,63,994])", "proved"),
        ("4x5g", PARITY, "proved"),
    ],
)
def test_the_reference_verdicts_with_and_without_shortcuts(board, utility, verdict):
    player, game = arena.player(f"minimax(2, {utility})"), arena.Game(board)
    assert arena.verify(player, board, seat="O").verdict == verdict
    with Engines().open(game, [player]) as engine:
        plain = walked(engine, game.position(), 1, Criterion(Ending.DRAW), NO_SHORTCUT)
        quick = walked(engine, game.position(), 1, Criterion(Ending.DRAW))
    assert bool(plain.failures(1)) == (verdict == "refuted") and quick.positions < plain.positions
    assert quick.shortcuts == Shortcut.SYMMETRY | Shortcut.FORCED_MOVES | Shortcut.LAST_LINE


@pytest.mark.parametrize("goal", ["never-lose", "win", "keep-value", "fastest"])
@pytest.mark.parametrize("spec", ["rules", "minimax(4, parity)", "perfect", "prover(nodes=99)"])
def test_verdicts_and_odds_against_the_twin(spec, goal):
    twin, choose = naive.board("3x4k3g"), naive.chooser(spec, "3x4k3g")
    for seat in "XO":
        found = arena.verify(spec, twin.game, seat=seat, goal=goal)
        assert (found.moves and len(found.moves)) == twin.shortest_failure(choose, seat, goal)
    odds = arena.odds(spec, "random", twin.game)
    assert [odds.x, odds.o, odds.draw] == pytest.approx(twin.odds(choose, twin.moves))


@pytest.mark.slow
def test_tuning_finds_safe_weights_and_gives_threats_a_wide_range():
    tuned = arena.tune("minimax(depth=2)", "4x4g", out="study")
    assert tuned.verdict == "proved" and "--to python" in tuned.export
    assert arena.verify("study/best.toml", "4x4g", seat="O").verdict == "proved"
    wide = arena.tune("minimax(1, parity)", "4x4g", trials=3).study.trials[-1].distributions
    assert (wide["their_threats"].high, wide["mine_3"].high) == (100_000, 1000)


def test_o_wins_4x6_so_x_is_refuted_whoever_plays():
    result = arena.verify("minimax(4)", "4x6g", seat="X")
    assert result.verdict == "refuted" and "X loses here by force" in result.notes[0]


def test_parity_needs_gravity():
    with pytest.raises(arena.ArenaError, match="parity has no meaning without gravity: try 4x4g"):
        arena.run(["minimax(2, parity)", "random"], "4x4")


def test_a_book_keeps_threat_weights_apart():
    for spec in ("minimax(3, parity)", "minimax(3, parity(my_threats=-900))", "minimax(3)"):
        question = [spec, "random"], "5x5k4g"
        assert arena.run(*question, book="my.book").moves.equals(arena.run(*question).moves)


@pytest.mark.parametrize(
    "spec", ["floats", "program('perl -e \"$|=1; print qq(0\\\\n) while <>\"')"]
)
def test_a_floating_move_is_illegal(spec, write):
    write("strategies/floats.py", "@strategy\ndef floats(pos): return 0")
    games = arena.run([spec, "first"], "connect4", games=1)
    assert games.reason.tolist() == ["illegal"] * 2
    assert "cell 0 would float above a6 (cell 35)" in games.detail[0]
    assert games.moves[1] == "35"
    with pytest.warns(UserWarning, match="^1 move"):  # a cell, and not the columns 3 and 5
        assert arena.blunders(games).empty


@pytest.mark.slow
def test_the_commands(cli, write):
    said = cli("solve", "-b", "connect4", "--moves", "445566").stdout
    assert "X to move: win in 1 ply" in said and "c6 (37), g6 (41)" in said
    words = "-b", "connect4", "-b", "score4", "-p", "medium", "-p", "minimax(2)", "-p", "mcts(20)"
    assert cli("run", *words, "--games", 3, "--out", "run").exit_code == 0
    assert set(pd.read_parquet("run/games").board) == {"6x7k4g", "4x4x4g"}
    assert "connect4" in cli("replay", "run", 0).stdout
    assert "connect4" in cli("solve", "-b", "6x7k4", "--time-limit", 0.1).stderr
