"""The steps that search on a budget: prover, and minimax by nodes or by the clock."""

import pytest

import arena
from arena.engine import memory
from arena.players.engines import Engines
from tests import naive
from tests.tournament.same import assert_same_games


@pytest.mark.slow
@pytest.mark.parametrize("board", ["3x3", "3x4", "4x4", "4x4k3", "3x3x3", "5x5k4"])
@pytest.mark.parametrize("nodes", [1, 200, 10**8])
def test_prover_never_chooses_a_worse_move_than_it_claims(board, nodes):
    twin, choose = naive.board(board), naive.chooser(f"prover({nodes=})", board)
    for seed in range(40):
        cells = twin.quiet_position(seed, len(twin.start) - 2 - seed % 7)
        solution, chosen = arena.solve(twin.game.position(cells)), choose(cells)
        values = {solution.moves[cell].value for cell in chosen}
        keeps_all_best = set(chosen) >= set(solution.best)
        if solution.value == "win":
            assert values == {"win"} or (nodes < 10**8 and keeps_all_best)
        elif solution.value == "draw":
            assert keeps_all_best and (values == {"draw"} or nodes < 10**8)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "goal"), [("3x4", "win"), ("5x6k4", "win"), ("4x4", "never-lose")]
)
def test_prover_is_proved(board, goal):
    assert arena.verify("prover + focus", board, goal=goal).verdict == "proved"


@pytest.mark.slow
def test_prover_wins_the_cube_whatever_the_jobs():
    players = ["winner=seats(x=prover + minimax(depth=2), o=random)", "minimax(depth=4)"]
    one, two = (arena.run(players, "4x4x4", games=8, jobs=jobs) for jobs in (1, 2))
    assert one.query("x == 'winner'").winner.tolist() == ["X"] * 8
    assert_same_games(one, two)


def test_what_prover_remembers_changes_neither_its_games_nor_their_cost():
    def games(jobs):
        return arena.run(["prover(nodes=30000)", "medium"], "4x4x4", games=6, jobs=jobs)

    memory.spare.clear()
    first, again = games(1), games(2)
    assert_same_games(first, again)
    assert first.x_nodes.tolist() == again.x_nodes.tolist()


@pytest.mark.parametrize("board", ["4x4", "5x5k4", "4x4x4"])
@pytest.mark.parametrize("utility", ["lines", "forks"])
def test_more_nodes_give_the_choice_of_a_deeper_search(board, utility):
    twin, reached = naive.board(board), set()
    for seed in range(6):
        position = twin.game.position(twin.quiet_position(seed, len(twin.start) - 2 - seed))
        by_depth = [
            arena.player(f"minimax({d}, {utility})").analyse(position) for d in (1, 2, 3, 4)
        ]
        depths = []
        for nodes in (1, 300, 3_000, 30_000, 10**9):
            found = arena.player(f"minimax(4, {utility}, {nodes=})").analyse(position)
            depths.append([plain.values for plain in by_depth].index(found.values))
            assert found.choices == by_depth[depths[-1]].choices
            assert found.nodes <= nodes + len(position.moves) ** 2
        assert depths == sorted(depths) and depths[0] == 0
        assert found.choices == by_depth[-1].choices
        reached.update(depths)
    assert reached == {0, 1, 2, 3}


def test_the_opponent_does_not_change_a_search_by_nodes():
    twin, player = naive.board("4x4x4"), arena.player("minimax(depth=5, nodes=20000)")
    costs = []
    for others in ([], [arena.player("minimax(depth=9)")]):
        with Engines().open(twin.game, [player, *others]) as engine:
            moves = [
                engine.choose(twin.game.position(twin.random_position(n, n))) for n in range(9)
            ]
            costs.append((moves, engine.nodes))
    assert costs[0] == costs[1]


def test_a_budget_leaves_the_rest_of_a_seeded_game_as_it_was():
    def moves(spec):
        return arena.run([f"a={spec}", "random"], "4x4", games=20).moves.tolist()

    assert moves("minimax(depth=3, nodes=1000000)") == moves("minimax(depth=3)")


def test_the_value_of_a_lone_option_is_found_within_the_budget():
    position = arena.Game("9x9k5").position(moves=[0, 80, 1, 70, 2, 61, 3])
    values = arena.player("block + minimax(nodes=1000)").analyse(position).values
    assert values in [
        arena.player(f"block + minimax({n})").analyse(position).values for n in (2, 3)
    ]


def test_a_book_tells_budgets_apart():
    def moves(spec, **book):
        return arena.run([f"a={spec}", "medium"], "4x4x4", games=4, **book).moves.tolist()

    for spec in ("minimax(nodes=100)", "minimax(nodes=9000)", "prover(9)", "prover(9000)"):
        assert moves(spec, book="my.book") == moves(spec)


def test_a_book_keeps_the_mirror_images_of_a_search_on_a_budget_apart():
    """Its cost, and so its depth, may differ between them."""

    def moves(**book):
        players = ["minimax(nodes=300)", "random"]
        return arena.run(players, "4x4", games=150, openings=2, **book).moves.tolist()

    assert moves(book="my.book") == moves() == moves(book="my.book")


def test_a_search_by_the_clock_ends_and_is_a_whole_one():
    position = arena.Game("4x4x4").position().play(0).play(1)
    by_depth = [arena.player(f"minimax({depth})").choices(position) for depth in range(1, 7)]
    assert arena.player("minimax(seconds=1e-9)").choices(position) == by_depth[0]
    assert arena.player("minimax(6, seconds=0.002)").choices(position) in by_depth
    assert arena.player("minimax(4, seconds=1000)").choices(position) == by_depth[3]


def test_a_search_by_the_clock_is_never_proved_or_booked(cli):
    spec = "minimax(seconds=5)"
    result = cli("verify", spec, "--book", "my.book")
    assert result.exit_code == 3 and "goes by the clock" in " ".join(result.stdout.split())
    assert "cannot be repeated" in result.stderr and "0 new searches" in result.stderr
    with pytest.raises(arena.ArenaError, match="goes by the clock"):
        arena.odds(spec, "random")
    assert arena.verify("minimax(nodes=100000)").verdict == "proved"


@pytest.mark.parametrize(
    "spec",
    ["prover(0)", "prover(1.5)", "minimax(nodes=-1)", "minimax(seconds=0)", "minimax(seconds=1e9)"],
)
def test_a_bad_budget(spec):
    with pytest.raises(arena.ArenaError, match=r"nodes|seconds"):
        arena.player(spec)
