import json
import random
import shlex
import tomllib
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

import pandas as pd
import pytest

import arena
from arena.engine.holes import Hole
from arena.engine.shortcuts import NO_SHORTCUT
from arena.game.position import replay
from arena.game.symmetry import rigid_symmetries
from arena.players.engines import Engines
from arena.proofs.goals import GOALS
from arena.proofs.mistakes import count_mistakes
from tests import naive

EXAMPLES = Path(__file__).parents[2] / "examples"
VALUES = {1: "win", 0: "draw", -1: "loss"}
# Each is small enough for the naive solver.
TASKS = [
    ("3x3", "never-lose", "both"),
    ("3x3", "keep-value", "both"),
    ("3x3", "fastest", "both"),
    ("3x4", "win", "X"),
    ("3x4", "keep-value", "O"),
    ("3x4k3g", "win", "X"),
    ("4x3g", "never-lose", "both"),
    ("4x3g", "fastest", "both"),
    ("2x2x3k3", "never-lose", "both"),
    ("2x2x3k3g", "keep-value", "both"),
    ("2x2x3k3g", "never-lose", "both"),
]


def sign(value):
    return (value > 0) - (value < 0)


def seeded_player(seed, k=3):
    rng = random.Random(seed)
    mine, theirs = ([rng.randint(-20, 99) for _ in range(k - 1)] for _ in range(2))
    search = f"minimax({rng.randint(1, 3)}, lines({mine=}, {theirs=}), hurry={rng.random() < 0.5})"
    forms = ["{}", "{} + first", "corner + {}", "mix({}, medium)", "seats(x=first, o={})"]
    return forms[(seed + seed // len(forms)) % len(forms)].format(search)


def plain_walk_proves(spec, board, goal, seat):
    game = arena.Game(board)
    with Engines().open(game, [arena.player(spec)]) as engine:
        walk = engine.walk(game.position(), "XO".index(seat), GOALS[goal].criterion, NO_SHORTCUT)
        walk.run(2**32)
    return not walk.failures(1)


def safe_moves(twin, cells, goal):
    values = twin.move_values(cells)
    least = {"never-lose": 0, "win": 1, "fastest": twin.value(cells)}.get(goal)
    least = least if least is not None else min(twin.value(cells), 1)
    if goal == "keep-value" and least < 0:
        return sorted(values)
    return sorted(cell for cell, value in values.items() if value >= least)


@pytest.mark.parametrize("seed", range(4 * len(TASKS)))
def test_seeded_players_against_the_naive_solver_and_a_plain_walk(seed):
    (board, goal, seat), spec = TASKS[seed % len(TASKS)], seeded_player(seed)
    result, twin = arena.patch(spec, board, goal=goal, seat=seat, out="p"), naive.board(board)
    holes, start = result.holes, twin.game.position()
    assert result.verdict == "proved" and holes.chance.is_monotonic_decreasing
    own, patched = naive.chooser(spec, board), naive.chooser("p/best.toml", board)
    for mark in "XO" if seat == "both" else seat:
        assert plain_walk_proves(result.player, board, goal, mark)
        assert twin.shortest_failure(patched, mark, goal) is None
        assert plain_walk_proves(spec, board, goal, mark) == (mark not in set(holes.seat))

    for hole in holes.itertuples():
        cells, game = hole.position, replay(start, hole.moves)
        assert (game[-1].cells, game[-1].to_move, game[-1].ply + 1) == (cells, hole.seat, hole.ply)
        turns = zip(game, hole.moves, strict=False)
        assert all(cell in patched(at.cells) for at, cell in turns if at.to_move == hole.seat)
        assert hole.safe == safe_moves(twin, cells, goal)
        assert hole.played == sorted(set(own(cells)) - set(hole.safe)) != []
        assert patched(cells) == [hole.move]
        assert hole.move in (set(own(cells)) & set(hole.safe) or hole.safe)
        worst = min(twin.move_values(cells)[cell] for cell in hole.played)
        assert hole.kind == f"{VALUES[sign(twin.value(cells))]}-to-{VALUES[sign(worst)]}"

    # Every row of a short file is taken out in turn, and some rows of a long one.
    header, *rows = Path("p/holes.csv").read_text().splitlines()
    for index in random.Random(seed).sample(range(len(rows)), min(len(rows), 12)):
        Path("p/holes.csv").write_text("\n".join([header, *rows[:index], *rows[index + 1 :]]))
        assert not plain_walk_proves(result.player, board, goal, holes.seat[index])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_seeded_players_on_larger_boards(seed):
    board, goal, seat, k = [
        ("4x4", "never-lose", "both", 4),
        ("5x4g", "never-lose", "both", 4),
        ("3x3x3", "win", "X", 3),
        ("3x3x3g", "win", "X", 3),
    ][seed % 4]
    result = arena.patch(seeded_player(seed, k), board, goal=goal, seat=seat)
    assert result.verdict == "proved"
    for mark in "XO" if seat == "both" else seat:
        assert plain_walk_proves(result.player, board, goal, mark)


@pytest.mark.parametrize(("depth", "count"), [(1, 6), (2, 0), (3, 1), (4, 0)])
def test_the_textbook_player_as_o(depth, count):
    result = arena.patch(f"minimax({depth=})", seat="O")
    assert (result.verdict, len(result.holes)) == ("proved", count)
    assert " ".join(result.holes) == "seat position ply moves played safe move kind chance"
    assert len(pd.read_csv(result.out / "holes.csv")) == count
    assert arena.verify(result.out / "best.toml", seat="O").verdict == "proved"


@pytest.mark.parametrize("spec", ["minimax(depth=1)", "medium + first"])
def test_a_chance_is_that_of_meeting_a_random_opponent_there_or_in_an_image(spec):
    result, twin = arena.patch(spec, seat="O"), naive.board("3x3")
    choose, chances = naive.chooser(result.player, "3x3"), defaultdict(Fraction)

    def play(cells, chance):
        chances[cells] += chance
        if not twin.winner(cells):
            moves = choose(cells) if naive.to_move(cells) == "O" else twin.moves(cells)
            for cell in moves:
                play(naive.put(cells, cell), chance / len(moves))

    play(twin.start, Fraction(1))
    symmetries = rigid_symmetries(twin.game)[: 1 if "first" in spec else None]
    assert len(result.holes) > 3
    for hole in result.holes.itertuples():
        images = {"".join(hole.position[cell] for cell in each) for each in symmetries}
        assert hole.chance == pytest.approx(sum(chances[image] for image in images))


def test_the_choice_of_a_patch_opens_few_new_holes():
    """To take the player's best safe move each time would leave 2,797."""
    assert len(arena.patch("minimax(depth=2)", "5x5k4g", seat="O").holes) < 1300


def test_of_equal_patches_it_takes_the_one_that_the_player_likes():
    """It would answer the centre with an edge. Its second choice is the corner with a weight."""
    for corner in (2, 8):
        weights = [0, 9, 0, 0, 0, 0, 0, 0, 0]
        weights[corner] = 1
        holes = arena.patch(f"early(minimax(1, squares({weights})), plies=2) + perfect", seat="O")
        assert holes.holes.set_index("position").move["....X...."] == corner


def test_the_number_of_threads_changes_nothing():
    one, two = (arena.patch("minimax(2)", "5x5k4g", seat="O", jobs=jobs).holes for jobs in (1, 2))
    assert one.equals(two)


def test_mistakes_are_grouped_by_kind(write):
    write(
        "strategies/blind.py",
        """
        @strategy
        def blind(pos):
            for line in [] if pos.wins else [(0, 4, 8), (2, 4, 6)]:
                if sorted(pos.cells[cell] for cell in line) == [".", "X", "X"]:
                    return [cell for cell in pos.moves if cell not in line] or pos.moves
            return pos.moves
        """,
    )
    result = arena.patch("blind + perfect", seat="O")
    assert result.mistakes == [f"misses {len(result.holes)} blocks on the diagonals"]
    assert arena.patch("minimax(depth=3)").mistakes == ["allows 1 fork"]
    assert "right under a winning cell" in arena.patch("minimax(depth=1)", "4x4g").mistakes[1]


@pytest.mark.parametrize(
    ("board", "moves", "played", "signs", "mistake"),
    [
        ("3x3", "a1 b2 b1", "a3", (0, -1), "misses 1 block in the rows"),
        ("3x3", "a1 b2 a2 c1", "c3", (1, -1), "misses 1 win in the columns"),
        ("3x3x3", "1a1 1b1 2a1 3c2", "3c3", (1, 1), "misses 1 win through the layers"),
        ("3x3", "a1 b1 b2 c3", "c1", (1, 0), "misses 1 fork"),
        ("3x3", "b1 b2 a2", "c3", (0, -1), "allows 1 fork"),
        ("3x3", "b2", "b1", (0, -1), "walks into 1 deeper trap"),
    ],
)
def test_the_words_for_a_mistake(board, moves, played, signs, mistake):
    game = arena.Game(board)
    hole = Hole(game.position(moves=moves).cells, [], [game.cell(played)], [], 0, signs, 1, False)
    assert count_mistakes(game, [hole]) == [mistake]


@pytest.mark.slow
@pytest.mark.parametrize(
    "spec", [f"{EXAMPLES / 'tictactoe.py'}:minimax", f"program('perl {EXAMPLES / 'medium.pl'}')"]
)
def test_a_function_and_a_program(spec, no_extra_rounds, monkeypatch):
    result = arena.patch(spec, out="a b")
    assert result.verdict == "proved" and len(result.holes)
    assert set(pd.read_csv("a b/holes.csv").mirrored) == {"no"}
    monkeypatch.chdir("a b")
    assert arena.verify("best.toml").verdict == "proved"


def test_every_outcome_of_a_draw_is_patched(write):
    code = "@strategy\ndef coin(pos): return random.choice(pos.wins or pos.blocks or pos.moves)"
    write("strategies/coin.py", f"import random\n{code}")
    result = arena.patch("coin", seat="O")
    assert result.verdict == "proved" and max(map(len, result.holes.played)) > 1


def test_a_forfeit_is_shown_and_not_patched(write):
    write("strategies/bad.py", "@strategy\ndef bad(pos): return pos.moves[1 // (pos.ply - 3) * 0]")
    result = arena.patch("bad", seat="O")
    assert result.verdict == "refuted" and "ZeroDivisionError" in result.verification.fault
    assert len(result.verification.moves) == 3
    assert tomllib.loads((result.out / "best.toml").read_text())["verdict"] == "refuted"


def test_what_cannot_be_patched():
    lost = arena.patch("medium", "3x4")
    assert (lost.verdict, len(lost.holes), lost.out) == ("refuted", 0, None)
    assert "O loses here by force" in lost.notes[0] and not Path("results").exists()
    assert arena.patch("medium", goal="win").verdict == "refuted"
    with pytest.raises(arena.ArenaError, match="is random"):
        arena.patch("mcts")


def test_a_search_that_is_cut_short_keeps_its_holes_and_proves_nothing():
    whole = arena.patch("minimax(depth=2)", "5x5k4g", seat="O").holes
    result = arena.patch("minimax(depth=2)", "5x5k4g", seat="O", memory_limit=0.002, jobs=1)
    assert result.verdict == "unknown" and "memory limit" in result.headline
    plies = int(result.notes[0].split()[5])
    assert set(whole.position[whole.ply <= plies]) <= set(result.holes.position)
    assert 0 < len(result.holes) < len(whole)


def test_no_file_is_lost():
    arena.patch("medium", out="p")
    arena.patch("minimax(depth=3)", out="p")
    with pytest.raises(arena.ArenaError, match="the player itself uses"):
        arena.patch("p/best.toml", out="p")
    again = arena.patch("p/best.toml", goal="keep-value", out="q")
    assert again.verdict == "proved" and again.player.count("exceptions(") == 2
    edited = Path("p/holes.csv").read_text() + "X........,4\n"
    Path("p/holes.csv").write_text(edited)
    arena.tune(out="t")
    for folder in "pt":
        with pytest.raises(arena.ArenaError, match="would be lost"):
            arena.patch("medium", out=folder)
    assert Path("p/holes.csv").read_text() == edited


def test_a_refutation_points_to_a_command_that_works(cli):
    command = arena.verify("minimax(depth=1) + first", "3x4", goal="win").patch
    assert command in cli("verify", "minimax(depth=1) + first", "-b", "3x4", "--goal", "win").stdout
    printed = cli(*shlex.split(command)[1:], "--json")
    assert printed.exit_code == 0 and json.loads(printed.stdout)["holes"][0]["seat"] == "X"
    for spec, board in [("rules", "3x3"), ("medium", "3x4"), ("mcts(simulations=2)", "3x3")]:
        assert not arena.verify(spec, board).patch
