import json
import random
from collections import deque

import pytest

import arena
from arena.engine.plan import Criterion, Ending
from arena.engine.shortcuts import NO_SHORTCUT
from arena.game.position import replay
from arena.players.engines import Engines
from arena.proofs.goals import GOALS
from arena.proofs.walking import Claim, _examine
from arena.solving.losses import Slip, last_slip
from tests import naive

VERDICTS = [
    ("3x3", "random", "refuted"),
    ("3x3", "medium", "refuted"),
    ("3x3", "rules", "proved"),
    ("3x3", "minimax(depth=1)", "refuted"),
    ("3x3", "minimax(depth=2)", "proved"),
    ("3x3", "minimax(depth=3)", "refuted"),
    ("3x3", "minimax(depth=4)", "proved"),
    ("3x3", "minimax(depth=5, utility=outcome)", "refuted"),
    ("3x3", "minimax(depth=6, utility=outcome)", "proved"),
    ("3x3", "minimax(depth=1, utility=forks(mine=[1,1], theirs=[1,3], danger=2))", "proved"),
    ("4x4", "minimax(depth=1)", "refuted"),
    ("4x4", "minimax(depth=2)", "proved"),
    ("4x4", "minimax(depth=3)", "refuted"),
    ("4x4", "minimax(depth=1, utility=lines(mine=[3,3,7], theirs=[4,7,33]))", "proved"),
    ("4x5", "minimax(depth=2)", "refuted"),
    ("4x5", "minimax(depth=2, utility=lines(mine=[1,10,31], theirs=[10,18,47]))", "proved"),
]


def check_refutation(result, spec):
    """It is a legal game that the player could have played, and its blunder is one."""
    positions, player = replay(result.start, result.moves), arena.player(spec)
    for position, cell in zip(positions, result.moves, strict=False):
        assert position.to_move != result.seat or cell in player.choices(position)
    if result.goal == "never-lose":
        assert positions[-1].winner == naive.other(result.seat)
    if result.goal == "win":
        assert positions[-1].winner in (naive.other(result.seat), "draw")
    if (blunder := result.blunder) and not isinstance(blunder, Slip):
        solution = arena.solve(positions[blunder.ply - 1])
        safe = {
            "never-lose": [cell for cell, move in solution.moves.items() if move.value != "loss"],
            "win": [cell for cell, move in solution.moves.items() if move.value == "win"],
            "keep-value": solution.best,
            "fastest": solution.fastest,
        }[result.goal]
        assert solution.position.to_move == result.seat
        assert blunder.safe == safe != [] and blunder.played not in safe
        assert blunder.played == result.moves[blunder.ply - 1]


def without_shortcuts(spec, board):
    """A walk of O that ended in a proof or a refutation."""
    game = arena.Game(board)
    with Engines().open(game, [arena.player(spec)]) as engine:
        walk = engine.walk(game.position(), 1, GOALS["never-lose"].criterion, NO_SHORTCUT)
        walk.run(2**33)
    return walk


@pytest.mark.slow
@pytest.mark.parametrize(("board", "spec", "verdict"), VERDICTS)
def test_the_reference_verdicts(board, spec, verdict):
    result, plain = arena.verify(spec, board, seat="O"), without_shortcuts(spec, board)
    assert result.verdict == verdict
    assert (not plain.failures(1)) == (verdict == "proved")
    if verdict == "refuted":
        is_shortest = len(result.moves) == len(plain.failures(1)[0])
        assert result.blunder and (is_shortest or result.start.game.size > 16)
        check_refutation(result, spec)
    else:
        assert (result.seat, result.moves, result.blunder) == (None, None, None)
        assert result.positions < plain.positions


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "goal", "depth", "mine", "theirs", "verdict"),
    [
        ("5x5k4", "never-lose", 4, [22, 62, 15396], [32, 141, 343], "proved"),
        ("5x5k4", "never-lose", 4, [7, 49, 244], [3, 73, 206], "proved"),
        ("5x5k4", "never-lose", 4, [2, 11, 823], [5, 15, 58], "refuted"),
        ("4x6", "never-lose", 2, [1, 68, 496], [94, 194, 500], "proved"),
        ("3x3x3", "win", 1, [13, 21], [34, 216], "proved"),
        ("3x3x3", "win", 1, [1, 10], [1, 10], "refuted"),
        ("3x3x3", "keep-value", 2, [4, 438], [19, 142], "proved"),
    ],
)
def test_the_reference_verdicts_on_larger_boards(board, goal, depth, mine, theirs, verdict):
    spec = f"minimax({depth}, lines({mine=}, {theirs=}))"
    result = arena.verify(spec, board, seat=None if goal == "win" else "O", goal=goal)
    assert (result.verdict, result.seats) == (verdict, ["X" if goal == "win" else "O"])
    if verdict == "refuted":
        check_refutation(result, spec)


def test_no_positive_weights_hold_5x5k4_at_depth_2_once_x_has_the_centre():
    rng, start = random.Random(0), "." * 12 + "X" + "." * 12
    for _ in range(20):
        mine, theirs = ([round(1000 ** rng.random()) for _ in range(3)] for _ in range(2))
        spec = f"minimax(2, lines({mine=}, {theirs=}))"
        assert arena.verify(spec, "5x5k4", seat="O", position=start).verdict == "refuted"


def test_a_win_that_cannot_be_forced_says_so(cli):
    result = cli("verify", "perfect", "--goal", "win")
    assert result.exit_code == 1 and "can fail to win as X" in result.stdout
    assert "held to a draw here by force" in " ".join(result.stdout.split())
    assert cli("verify", "perfect", "--goal", "win", "-b", "3x4").stdout.startswith(
        "proved: perfect always wins as X on 3x4"
    )


def test_the_shortest_losses_and_both_seats():
    assert [len(arena.verify(spec).moves) for spec in ("random", "medium")] == [5, 7]
    assert arena.verify("rules").verdict == "proved"
    assert arena.verify("seats(x=random, o=rules)").seat == "X"


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("seat", "XO")
@pytest.mark.parametrize(
    "spec",
    ["medium", "rules", "rules + first", "minimax(depth=2)", "minimax(hurry=False)", "perfect"],
)
def test_every_goal_agrees_with_the_twin(spec, seat, goal):
    twin, choose = naive.board("3x3"), naive.chooser(spec, "3x3")
    for start in (twin.start, ".X.......", "XO.......", "X..O.X..."):
        result = arena.verify(spec, "3x3", seat=seat, goal=goal, position=start)
        shortest = twin.shortest_failure(choose, seat, goal, start)
        assert result.verdict == ("proved" if shortest is None else "refuted")
        if shortest:
            assert len(result.moves) == shortest
            check_refutation(result, spec)


def test_a_win_can_be_thrown_away_where_no_loss_is_left():
    settings = {"board": "4x4", "seat": "O", "position": "OO.O.XXOXOX.XXOX"}
    assert arena.verify("random", **settings).verdict == "proved"
    assert arena.verify("random", goal="keep-value", **settings).verdict == "refuted"


def test_a_lost_start_says_so():
    for spec, board in (("perfect", "3x3x3"), ("minimax(depth=2)", "4x4x4"), ("perfect", "3x4")):
        result = arena.verify(spec, board)
        assert (result.verdict, result.seat) == ("refuted", "O")
        assert (result.blunder is None) == (spec == "perfect")
        assert "by force" in result.notes[0]
        assert ("--goal keep-value" in result.notes[0]) == (board != "4x4x4")  # too large for it
        assert "--goal win --seat X" in result.notes[0]
        check_refutation(result, spec)
    assert arena.verify("perfect", "3x4", goal="keep-value").verdict == "proved"
    assert arena.verify("perfect", "3x3x3", seat="X").verdict == "proved"


@pytest.mark.slow
def test_a_deep_loss_on_a_huge_board_is_found():
    check = arena.verify("medium", "15x15k5")
    assert check.verdict == "refuted" and replay(check.start, check.moves)[-1].winner


@pytest.mark.parametrize(
    ("limit", "word"), [("--time-limit=0.2", "time"), ("--memory-limit=0.001", "memory")]
)
def test_a_walk_that_is_cut_short_is_unknown(cli, limit, word):
    result = cli("verify", "perfect", "-b", "5x5", limit, "--json")
    answer = json.loads(result.stdout)
    assert (result.exit_code, answer["verdict"], answer["moves"]) == (3, "unknown", None)
    assert word in answer["notes"][0]


def safe_moves(cells):
    return [cell for cell, value in naive.board("3x3").move_values(cells).items() if value >= 0]


@pytest.mark.slow
def test_one_hole_is_found_wherever_it_is():
    """Every hole, in this process. Each is in one position only, and not in its mirror images."""

    twin = naive.board("3x3")
    safe = {cells: safe_moves(cells) for cells in twin.open_positions()}
    holes = 0
    for side, seat in enumerate("XO"):
        reached, layer = set(), {twin.start}
        while layer:
            own = {cells for cells in layer if naive.to_move(cells) == seat}
            reached |= own
            after = {
                naive.put(c, m) for c in layer for m in (safe[c] if c in own else naive.empty(c))
            }
            layer = {cells for cells in after if not twin.winner(cells)}
        for hole in sorted(reached):
            # Where every move is safe, the hole is a fault.
            answers = safe | {hole: sorted({*naive.empty(hole)} - {*safe[hole]})[:1] or None}
            bot = arena.player(arena.strategy(lambda pos, answers=answers: answers[pos.cells]))
            question = Claim(bot, twin.game.position(), side, GOALS["never-lose"], 2**30)
            finding = _examine(Engines(), question)
            assert hole in [position.cells for position in replay(question.start, finding.moves)]
            holes += 1
    assert holes > 3000


def test_a_hole_whose_mirror_image_is_played_correctly():
    safe = {cells: safe_moves(cells) for cells in naive.board("3x3").open_positions()}
    verdicts = []
    for hole in ("X...O...X", "..X.O.X..", "nowhere"):
        bot = arena.strategy(
            lambda pos, hole=hole: pos.moves if pos.cells == hole else safe[pos.cells]
        )
        verdicts.append((result := arena.verify(bot, seat="O")).verdict)
    assert verdicts == ["refuted", "refuted", "proved"]
    assert "position alone" in result.notes[0]


def test_a_book_does_not_keep_an_opponents_trouble(monkeypatch):
    monkeypatch.setattr("arena.players.steps.searches.budget_for_perfect", lambda game: 50)
    monkeypatch.setattr("arena.engine.memory.spare", deque(maxlen=0))
    monkeypatch.setattr("arena.proofs.verify.perfect_winner", lambda start: "X")
    assert arena.verify("minimax(depth=1)", "3x3x3", book="book.db").moves


@pytest.mark.parametrize(("board", "wins"), [("3x3", False), ("3x4", True)])
def test_a_criterion_that_forbids_a_draw_gets_no_cut_off(board, wins):
    """On this 3x3 board O can finish no line, and the game is drawn."""
    game, player = arena.Game(board), arena.player("perfect")
    start = game.position(None if wins else "XOXXOOOX.")
    with Engines().open(game, [player]) as engine:
        walk = engine.walk(start, 0, Criterion(Ending.WIN))
        walk.run(2**30)
    assert walk.failures(1) == ([] if wins else [[8]])


@pytest.mark.parametrize(("board", "seat"), [("connect4", "O"), ("3x4", "O"), ("4x4x4", "O")])
def test_a_missed_block_is_marked_though_the_seat_is_lost(board, seat, cli):
    result = arena.verify("win + first", board, seat=seat)
    before = replay(result.start, result.moves[: result.blunder.ply - 1])[-1]
    assert before.to_move == seat and result.blunder.played not in before.blocks
    assert result.blunder.safe == before.blocks != []
    printed = " ".join(cli("verify", "win + first", "-b", board, "--seat", seat).stdout.split())
    assert "which misses the block" in printed and "Safe instead" not in printed


@pytest.mark.parametrize("seed", range(40))
def test_the_last_slip_is_the_last_move_that_loses_sooner_than_it_need(seed):
    twin, rng = naive.board(["3x3", "3x4", "4x3g"][seed % 3]), random.Random(seed)
    positions, moves = [twin.game.position()], []
    while not positions[-1].winner:
        at = positions[-1]
        perfect = naive.best_of(twin.move_values(at.cells))
        moves.append(rng.choice(at.moves if rng.random() < 0.3 else perfect))
        positions.append(at.play(moves[-1]))
    side, ending, meant = len(moves) % 2, twin.value(positions[-1].cells), None
    for index in range(side, len(moves) * (ending < 0), 2):
        values = twin.move_values(positions[index].cells)
        if longer := sorted(cell for cell in values if values[cell] > ending):
            meant = {"ply": index + 1, "played": moves[index], "safe": longer}
    assert last_slip(positions[0], moves, side) == meant
    assert not meant or meant["played"] not in meant["safe"]
