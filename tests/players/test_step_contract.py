"""What every built-in keeps to, and a check of each trait that it declares."""

import pickle
from dataclasses import replace
from pathlib import Path

import pytest

import arena
from arena.engine.watch import Watch
from arena.game.symmetry import rigid_symmetries
from arena.players.engines import Engines
from arena.players.player import Seat, Trait
from arena.players.steps import Step
from arena.specs.discovery import STEPS, built_ins
from tests import naive
from tests.tournament.same import assert_same_games

PROGRAM = Path(__file__).parents[2] / "examples" / "medium.pl"
ARGUMENTS = {
    "early": "(win, plies=4)",
    "seats": "(x=win, o=block)",
    "minimax": "(depth=3)",
    "mcts": "(simulations=30)",
    "program": f"('perl {PROGRAM}')",
}
SPECS = {
    name: f"minimax(2, {name})" if definition.is_utility else name + ARGUMENTS.get(name, "")
    for name, definition in built_ins().items()
}
BOARDS = ["3x3", "3x4", "4x4", "3x3x3"]


def positions(board):
    twin = naive.board(board)
    return [twin.game.position(twin.random_position(seed, seed % 9)) for seed in range(27)]


def boards_for(spec):
    return BOARDS[:1] if "program" in spec else BOARDS  # that example knows only 3x3


def engine(player, board):
    return Engines().open(arena.Game(board), [player])


def check_symmetric(player):
    for board in BOARDS:
        for chain in (player, "corner" + player):
            choose = engine(chain, board).choose
            for position in positions(board):
                chosen = choose(position)
                for origins in rigid_symmetries(position.game).tolist():
                    image = position.game.position("".join(position.cells[c] for c in origins))
                    assert sorted(origins[cell] for cell in choose(image)) == chosen


def check_repeatable(player):
    """Neither the seed, nor the order of the moves, nor what it was asked before may matter."""
    for board in BOARDS:
        used, start = engine(player, board), arena.Game(board).position()
        for key, position in enumerate(positions(board), 1):
            moves = [0] * position.ply
            for side, mark in enumerate("XO"):
                moves[side::2] = [c for c, at in enumerate(position.cells) if at == mark][::-1]
            used.seed(key)
            assert used.choose(start, moves) == engine(player, board).choose(position)


def check_cannot_fault(player):
    """Only Python can fault, so the step must run none."""
    for side in (0, 1):
        for plan in player.plan(Seat(arena.Game("3x3"), side, Watch(), None)):
            assert isinstance(plan.function, str) and not plan.board_scorer


CHECKS = {
    Trait.SYMMETRIC: check_symmetric,
    Trait.REPEATABLE: check_repeatable,
    Trait.CANNOT_FAULT: check_cannot_fault,
}


@pytest.mark.parametrize("spec", SPECS.values(), ids=SPECS)
class TestEveryBuiltIn:
    def test_it_prints_and_travels_as_itself(self, spec):
        player = arena.player(spec)
        assert arena.player(str(player)) == player == pickle.loads(pickle.dumps(player))

    def test_it_keeps_some_of_the_moves_that_it_is_handed(self, spec):
        for board in boards_for(spec):
            for before in ("random", "corner"):
                handed, kept = (
                    engine(arena.player(s), board) for s in (before, f"{before}+{spec}")
                )
                for position in positions(board):
                    chosen = kept.choose(position)
                    assert chosen == sorted(set(chosen) & set(handed.choose(position))) != []

    def test_it_has_no_move_in_a_finished_game(self, spec):
        assert arena.player(spec).choices(arena.Game("3x3").position("XXXOO....")) == []

    def test_neither_jobs_nor_a_book_changes_its_games(self, spec):
        players, settings = [spec, "other=random"], {"games": 20, "openings": 1}
        games = arena.run(players, jobs=1, **settings)
        for _ in range(2):
            assert_same_games(arena.run(players, jobs=2, book="my.book", **settings), games)

    def test_it_has_each_trait_that_it_declares(self, spec):
        player = arena.player(spec)
        assert set(CHECKS) == set(Trait)
        for trait, check in CHECKS.items():
            if player.has(trait):
                check(player)


@pytest.mark.parametrize(
    ("spec", "trait"),
    [
        ("first", Trait.SYMMETRIC),
        (SPECS["mcts"], Trait.SYMMETRIC),
        (SPECS["mcts"], Trait.REPEATABLE),
        (SPECS["program"], Trait.CANNOT_FAULT),
    ],
)
def test_a_false_declaration_would_be_caught(spec, trait):
    assert not arena.player(spec).has(trait)
    with pytest.raises(AssertionError):
        CHECKS[trait](arena.player(spec))


def test_one_step_takes_a_trait_from_the_whole_player():
    for spec in ("win + first", "early(first, plies=1)", "seats(x=win, o=medium + first)"):
        assert not arena.player(spec).has(Trait.SYMMETRIC)
    utility = arena.line_utility(lambda mine, theirs: mine)
    assert not any(map(STEPS["minimax"](2, utility).has, Trait))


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
