import pytest

import arena
from arena.specs.built_ins import STEPS
from tests import naive

# A newly declared step is tested here at once, and fails until it has a twin.
SIMPLE = [
    n for n, step in STEPS.items() if step.function.startswith("steps.") and not step.parameters
]
CHAINS = {step: [step] for step in [*SIMPLE, "threats", "block_threats"]} | {
    "random": [],
    "medium": ["win", "block"],
    "rules": ["win", "block", "fork", "block_fork", "centre", "opposite_corner", "corner"],
    "corner + focus + first": ["corner", "focus", "first"],
}


@pytest.mark.parametrize("spec", [*CHAINS, "perfect", "corner + perfect"])
def test_on_every_open_3x3_position(spec):
    twin, choose = naive.board("3x3"), naive.chooser(spec, "3x3")
    for cells in twin.open_positions():
        assert choose(cells) == twin.chain(CHAINS.get(spec, spec.split(" + ")), cells), cells


@pytest.mark.parametrize(
    "board", ["4x5", "5x5k4", "3x3x3", "4x4x4", "3x4k2", "4x5g", "connect4", "score4"]
)
@pytest.mark.parametrize("spec", CHAINS)
def test_on_larger_boards(spec, board):
    twin, choose = naive.board(board), naive.chooser(spec, board)
    for seed in range(16):
        cells = twin.random_position(seed, seed * (1 + twin.gravity))
        assert choose(cells) == twin.chain(CHAINS[spec], cells), cells


@pytest.mark.parametrize("spec", ["threats", "block_threats"])
@pytest.mark.parametrize("board", ["connect4", "5x5k4g", "3x3x4k3g"])
def test_threat_sequences_with_gravity(spec, board):
    twin, choose, narrowed = naive.board(board), naive.chooser(spec, board), 0
    for seed in range(60):
        cells = twin.quiet_position(seed, twin.game.size - 3 - seed % 20)
        assert choose(cells) == twin.chain([spec], cells), cells
        narrowed += choose(cells) != twin.moves(cells)
    assert narrowed > 3


def test_early_and_seats():
    twin = naive.board("3x3")
    choose = naive.chooser("early(seats(x=corner, o=early(centre, plies=2)), plies=3) + win", "3x3")
    for cells in twin.open_positions():
        first = {0: ["corner"], 1: ["centre"], 2: ["corner"]}.get(9 - cells.count("."), [])
        assert choose(cells) == twin.chain([*first, "win"], cells)


def test_mcts_converges_on_the_solver_and_counts_its_visits():
    twin = naive.board("3x3")
    player = arena.player("mcts(simulations=20000)")
    for cells in twin.open_positions()[::40]:
        analysis, values = player.analyse(twin.game.position(cells)), twin.move_values(cells)
        assert sum(analysis.values.values()) == analysis.nodes == 20000
        assert analysis.choices == naive.best_of(analysis.values)
        for cell in analysis.choices:
            assert (values[cell] > 0, values[cell] < 0) == (
                twin.value(cells) > 0,
                twin.value(cells) < 0,
            )


def test_mcts_draws_on_the_seed_of_the_game():
    def games(seed):
        return arena.run(
            ["mcts(simulations=30)", "first"], "4x4", games=10, seed=seed
        ).moves.tolist()

    assert games(1) == games(1) != games(2)
    assert len(set(games(1))) > 10


def test_perfect_refuses_a_board_that_it_cannot_solve(monkeypatch):
    monkeypatch.setattr("arena.engine.solver.PATIENT_BUDGET", 10**6)
    with pytest.raises(arena.ArenaError, match="too big to solve"):
        arena.run(["perfect", "random"], "4x4x4")
