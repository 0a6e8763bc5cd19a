"""What every built-in keeps to, and a check of each trait that it declares."""

import pickle
import random
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import arena
from arena.engine.plan import Trait
from arena.engine.watch import Watch
from arena.game.symmetry import all_symmetries, rigid_symmetries
from arena.players.engines import Engines
from arena.players.player import Seat
from arena.players.steps import Step
from arena.specs.built_ins import BUILT_INS, STEPS
from tests import naive
from tests.proofs.test_shortcuts import crowds  # noqa: F401
from tests.tournament.same import assert_same_games

PROGRAM = Path(__file__).parents[2] / "examples" / "medium.pl"
FUNCTION = Path(__file__).parents[1] / "outside" / "bots" / "samples" / "strings.py"
AGENT = Path(__file__).parents[2] / "examples" / "submission.py"
ENGINE = FUNCTION.with_name("pbrain.py")
ROWS = Path(__file__).with_name("exceptions.csv")
ARGUMENTS = {
    "connectx": f"('{AGENT}')",
    "exceptions": f"('{ROWS}')",
    "gomocup": f"('{sys.executable} -S {ENGINE}')",
    "early": "(win, plies=4)",
    "seats": "(x=win, o=block)",
    "mix": "(minimax(depth=2), fork, p=0.7)",
    "minimax": "(depth=3)",
    "alphabeta": "(depth=3)",
    "mcts": "(simulations=30)",
    "prover": "(nodes=300)",
    "search": "(nodes=300)",
    "program": f"('perl {PROGRAM}')",
    "function": f"('{FUNCTION}:respond', 'string', ['X', 'O', '-'], ['board'], answer='board')",
}
SPECS = {
    name: f"minimax(2, {name})" if definition.is_utility else name + ARGUMENTS.get(name, "")
    for name, definition in BUILT_INS.items()
} | {"minimax on a budget": "minimax(nodes=300)"}
SPECS["quiescence"] = "minimax(depth=2, quiescence=True)"
SPECS["quiescence and patterns"] = "minimax(3, patterns, quiescence=True)"
BOARDS = ["3x3", "3x4", "4x4", "3x3x3", "4x5g", "3x3x3g"]


def positions(board):
    twin = naive.board(board)
    return [twin.game.position(twin.random_position(seed, seed % 9)) for seed in range(27)]


def boards_for(player):
    only = dict.fromkeys(("program", "function", "exceptions"), ("3x3",))
    only |= {"connectx": ["4x5g"], "gomocup": ["5x5"], "parity": BOARDS[-2:]}
    return next((boards for name, boards in only.items() if name in str(player)), BOARDS)


def engine(player, board):
    return Engines().open(arena.Game(board), [player])


def after_other_steps(player):
    return [("random", player)] + ([] if player.is_mixed else [("corner", "corner" + player)])


def plans(player):
    seats = (Seat(arena.Game(boards_for(player)[0]), side, Watch(), None) for side in (0, 1))
    return [plan for seat in seats for plan in player.plan(seat).steps]


def has(player, trait):
    return all(trait in plan.traits for plan in plans(player))


def check_symmetric(player):
    for board in boards_for(player):
        for _, chain in after_other_steps(player):
            choose = engine(chain, board).choose
            for position in positions(board):
                chosen = choose(position)
                for origins in rigid_symmetries(position.game).tolist():
                    image = position.game.position("".join(position.cells[c] for c in origins))
                    assert sorted(origins[cell] for cell in choose(image)) == chosen


def check_repeatable(player):
    """Neither the seed, nor the order of the moves, nor what it was asked before may matter."""
    for board in boards_for(player):
        used, start = engine(player, board), arena.Game(board).position()
        for key, position in enumerate(positions(board), 1):
            moves = [0] * position.ply
            for side, mark in enumerate("XO"):
                moves[side::2] = [c for c, at in enumerate(position.cells) if at == mark][::-1]
            moves = position.move_order() if position.game.gravity else moves
            used.new_game(key)
            assert used.choose(start, moves) == engine(player, board).choose(position)


def check_cannot_fault(player):
    """Only Python can fault, so the step must run none."""
    for plan in plans(player):
        assert isinstance(plan.function, str) and not plan.board_scorer


def check_open_lines(player):
    """Shuffle what lies on no open line, and move the lines in any way that keeps them lines."""
    rng, shuffled = random.Random(0), 0
    for board in ("3x3", "4x4", "2x3x3k3"):
        twin, choose = naive.board(board), engine(player, board).choose
        for seed in range(150):
            cells = twin.quiet_position(seed, 3 + seed % 10)
            origins, dead = list(range(len(cells))), twin.dead_cells(cells)
            for cell, origin in zip(dead, rng.sample(dead, len(dead)), strict=True):
                origins[cell] = origin
            moved = "".join(cells[cell] for cell in origins)
            if twin.dead_cells(moved) == dead:
                shuffled += moved != cells
                origins = [origins[cell] for cell in rng.choice(all_symmetries(twin.game))]
                image = twin.game.position("".join(cells[cell] for cell in origins))
                assert sorted(origins[c] for c in choose(image)) == choose(
                    twin.game.position(cells)
                )
    assert shuffled > 10


def check_looks_ahead(player):
    for board in {"3x3", "3x4", "4x5g"} & {*boards_for(player)}:
        twin, choose = naive.board(board), engine(player, board).choose
        for position in positions(board):
            for plan in plans(player):
                depth = plan.depth or 1
                endings = twin.minimax(position.cells, depth, twin.weights("outcome"), hurry=False)
                assert set(choose(position)) <= set(naive.best_of(endings))


CHECKS = {
    Trait.SYMMETRIC: check_symmetric,
    Trait.REPEATABLE: check_repeatable,
    Trait.CANNOT_FAULT: check_cannot_fault,
    Trait.OPEN_LINES: check_open_lines,
    Trait.LOOKS_AHEAD: check_looks_ahead,
}


@pytest.mark.slow
@pytest.mark.parametrize("spec", SPECS.values(), ids=SPECS)
class TestEveryBuiltIn:
    def test_it_prints_and_travels_as_itself(self, spec):
        player = arena.player(spec)
        assert arena.player(str(player)) == player == pickle.loads(pickle.dumps(player))

    def test_it_keeps_some_of_the_moves_that_it_is_handed(self, spec):
        for board in boards_for(spec):
            for before, chain in after_other_steps(arena.player(spec)):
                handed, kept = engine(arena.player(before), board), engine(chain, board)
                for position in positions(board):
                    chosen = kept.choose(position)
                    assert chosen == sorted(set(chosen) & set(handed.choose(position))) != []

    def test_it_has_no_move_in_a_finished_game(self, spec):
        board, cells = (
            ("5x5", "XXXXXOOOO" + "." * 16) if "gomocup" in spec else ("3x3g", "...OO.XXX")
        )
        assert arena.player(spec).choices(arena.Game(board).position(cells)) == []

    def test_neither_jobs_nor_a_book_changes_its_games(self, spec):
        players = [spec, "other=random"]
        settings = {"boards": boards_for(spec)[::4], "games": 20, "openings": 1}
        games = arena.run(players, jobs=1, **settings)
        for _ in range(2):
            assert_same_games(arena.run(players, jobs=2, book="my.book", **settings), games)

    def test_it_has_each_trait_that_it_declares(self, spec):
        player = arena.player(spec)
        assert set(CHECKS) == set(Trait)
        for trait, check in CHECKS.items():
            if has(player, trait):
                check(player)


@pytest.mark.parametrize(
    ("spec", "trait"),
    [
        ("first", Trait.SYMMETRIC),
        (SPECS["mcts"], Trait.SYMMETRIC),
        (SPECS["mcts"], Trait.REPEATABLE),
        (SPECS["program"], Trait.CANNOT_FAULT),
        ("centre", Trait.OPEN_LINES),
        ("first", Trait.OPEN_LINES),
        ("minimax(2, crowds(liking=9))", Trait.OPEN_LINES),
        ("block", Trait.LOOKS_AHEAD),
        ("minimax(nodes=300)", Trait.SYMMETRIC),
    ],
)
def test_a_false_declaration_would_be_caught(spec, trait):
    assert not has(arena.player(spec), trait)
    with pytest.raises(AssertionError):
        CHECKS[trait](arena.player(spec))


def test_one_step_takes_a_trait_from_the_whole_player():
    for spec in ("win + first", "early(first, plies=1)", "seats(x=win, o=medium + first)"):
        assert not has(arena.player(spec), Trait.SYMMETRIC)
    player = STEPS["minimax"](2, arena.board_utility(lambda cells, lines: 0))
    assert not any(has(player, trait) for trait in Trait)


def test_a_step_that_declares_nothing_gets_no_shortcut_and_no_proof():
    undeclared = Step("lowest", "As first.", function="steps.first")
    walked = []
    for traits, verdict in [
        (Trait.NONE, "unknown"),
        (Trait.REPEATABLE, "proved"),
        (Trait.REPEATABLE | Trait.CANNOT_FAULT, "proved"),
    ]:
        result = arena.verify("rules" + replace(undeclared, traits=traits), seat="O")
        assert result.verdict == verdict
        walked.append(result.positions)
    assert walked[0] == walked[1] > walked[2] == arena.verify("rules + first", seat="O").positions
    with pytest.raises(arena.ArenaError, match="no exact odds"):
        arena.odds(undeclared, "random")


def test_a_file_of_chains_can_import_every_step():
    names = {}
    exec("from arena.players.primitives import *", names)
    assert {name: names[name] for name in STEPS} == STEPS
