from collections import Counter

import pyspiel
import pytest

import arena
from tests import naive


def cells_of(moves):
    return [int(cell) for cell in moves.split()]


@pytest.mark.parametrize(
    ("board", "name", "settings"),
    [
        ("3x3", "mnk", {"m": 3, "n": 3, "k": 3}),
        ("4x5", "mnk", {"m": 5, "n": 4, "k": 4}),
        ("15x15k5", "mnk", {"m": 15, "n": 15, "k": 5}),
        ("3x3x3", "gomoku", {"size": 3, "dims": 3, "connect": 3}),
        ("4x4x4", "gomoku", {"size": 4, "dims": 3, "connect": 4}),
        ("connect4", "connect_four", {}),
        ("5x4k3g", "connect_four", {"rows": 5, "columns": 4, "x_in_row": 3}),
    ],
)
def test_random_games_replay_identically_in_openspiel(board, name, settings):
    theirs = pyspiel.load_game(name, settings)
    for game in arena.run(["random", "random"], board, games=150).itertuples():
        state = theirs.new_initial_state()
        for cell in cells_of(game.moves):
            action = cell % arena.Game(board).shape[1] if name == "connect_four" else cell
            assert action in state.legal_actions()
            state.apply_action(action)
        assert state.is_terminal()
        assert game.winner == {1: "X", -1: "O", 0: "draw"}[state.returns()[0]]
        assert (game.plies, game.reason) == (
            len(state.history()),
            "full" if game.winner == "draw" else "line",
        )


@pytest.mark.parametrize(
    ("spec", "exact"),
    [("random", (737 / 1260, 121 / 420, 8 / 63)), ("medium", (1177 / 3780, 73 / 420, 139 / 270))],
)
def test_sampled_games_land_on_the_exact_odds(spec, exact):
    games = arena.run([spec, spec], games=500_000, seed=3)
    for result, chance in zip(("X", "O", "draw"), exact, strict=True):
        error = (chance * (1 - chance) / len(games)) ** 0.5
        assert (games.winner == result).mean() == pytest.approx(chance, abs=4 * error)


@pytest.mark.slow
def test_every_3x3_game_can_be_drawn():
    moves = arena.run(["random", "random"], games=4_000_000).moves
    assert moves.nunique() == 255_168


def test_each_move_is_one_of_the_players_choices():
    specs = ["rules", "minimax(depth=3)", "focus + first"]
    choosers = {spec: naive.chooser(spec, "4x4") for spec in specs}
    for game in arena.run(specs, "4x4", games=30, openings=3).itertuples():
        cells = "." * 16
        for ply, cell in enumerate(cells_of(game.moves)):
            assert ply < 3 or cell in choosers[game.o if ply % 2 else game.x](cells)
            cells = naive.put(cells, cell)
        assert naive.board("4x4").winner(cells) == game.winner


def test_openings_are_uniform_shared_by_a_pair_and_do_not_end_the_game():
    games = arena.run(["first", "random"], games=9000, openings=8)
    openings = games.moves.str[:15]
    assert (games.plies == 9).all() and (openings.groupby(games.pair).nunique() == 1).all()
    first_moves = Counter(arena.run(["first", "win"], games=9000, openings=1).moves.str[0][::2])
    assert all(880 < count < 1120 for count in first_moves.values()) and len(first_moves) == 9
    with pytest.raises(arena.ArenaError, match="fewer opening plies"):
        arena.run(["first", "random"], "2x2", openings=3)


EVERY_KERNEL = """
import arena
players = ["rules + focus + first", "minimax(depth=5, utility=forks)", "perfect", "mcts", "random"]
print(arena.run(players, ["3x3", "3x4"], games=2, openings=1).moves.tolist())
print(arena.run([*players, "threats + prover"], "3x4g", games=2).moves.tolist())
print(arena.solve("3x4").best, arena.odds("medium", "random").x)
print(arena.verify("medium", goal="keep-value").moves, arena.verify("rules").verdict)
"""


@pytest.mark.slow
def test_every_kernel_works_from_a_warm_cache_in_a_second_process(python, capsys):
    exec(EVERY_KERNEL, {})
    second = python("-c", EVERY_KERNEL)
    assert (second.returncode, second.stdout) == (0, capsys.readouterr().out)
    assert "Compiling" not in second.stderr
