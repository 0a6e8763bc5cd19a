"""A shortcut may change how many positions are walked, and nothing else."""

import random
from collections import Counter
from dataclasses import replace

import pytest

import arena
from arena.engine import expanders
from arena.engine.plan import Criterion, Ending, Moves
from arena.engine.shortcuts import EVERY_SHORTCUT, NO_SHORTCUT, Shortcut
from arena.game.position import replay
from arena.players.engines import Engines
from arena.proofs.goals import GOALS
from tests import naive
from tests.naive_patterns import random_weights, written

BOARDS = ["3x3", "3x4", "3x3x3", "2x3x3k3", "4x4", "4x5", "5x5k4", "2x4x4k4", "5x5", "2x5x5k5"]
BOARDS += ["4x4g", "5x4g", "4x2x3k4g"]
QUICK = "3x3", "2x3x3k3", "5x5k4", "4x4g"  # so that these walks have their bounds checked too
CRITERIA = [
    *(goal.criterion for goal in GOALS.values()),
    *[Criterion(Ending.DRAW)] * 3,
    Criterion(Ending.DRAW, Moves.NOT_LOSING),  # as the tuner asks
]
MERGES = Shortcut.SYMMETRY | Shortcut.OPEN_LINES
CASES = 120  # on each board
# These never shorten a walk: the cube has too many lines, and late positions are lopsided.
IDLE = {
    "3x3x3": Shortcut.LAST_LINE | Shortcut.PAIRS | Shortcut.TRIPLES,
    "2x5x5k5": Shortcut.SYMMETRY,
}
UNSOUND_WITH_GRAVITY = Shortcut.OPEN_LINES | Shortcut.PAIRS | Shortcut.TRIPLES
IDLE |= {board: UNSOUND_WITH_GRAVITY for board in BOARDS if board.endswith("g")}


@arena.line_utility
def crowds(mine, theirs, *, liking=0):
    """It scores blocked lines, unless it has no liking."""
    return liking * (mine - 2 * theirs) if mine and theirs else mine**2 - theirs**3


def seeded_player(rng, k):
    def weights():
        low, high = rng.choice([(1, 300), (0, 2), (-20, 20)])
        return [rng.randint(low, high) for _ in range(k - 1)]

    utility = rng.choice(
        [
            *[f"lines(mine={weights()}, theirs={weights()})"] * 2,
            f"forks(mine={weights()}, theirs={weights()}, danger={rng.randint(-5, 50)})",
            f"crowds(liking={rng.choice([0, -9, 9])})",
            rng.choice(["outcome", "open_lines", "lines"]),
        ]
    )
    search = f"minimax({rng.randint(1, 5)}, {utility}, hurry={rng.random() < 0.6})"
    step = rng.choice(["first", "centre", "focus", "corner", "block", "rules"])
    odd = [f"early({search}, plies={rng.randint(1, 20)})", f"seats(x={search}, o={step})"]
    return rng.choice([*[search] * 4, f"{step} + {search}", f"{search} + {step}", rng.choice(odd)])


def walked(engine, *question, **settings):
    walk = engine.walk(*question, **settings)
    walk.run(2**31)
    return walk


def outcome(walk):
    """When it first fails, and how likely that is."""
    return [len(moves) for moves in walk.failures(1)], pytest.approx(walk.chance_of_failure)


@pytest.mark.parametrize(
    "board", [pytest.param(b, marks=[] if b in QUICK else pytest.mark.slow) for b in BOARDS]
)
def test_seeded_players_fare_the_same_with_each_shortcut_off(board):
    twin, seen = naive.board(board), Counter()
    for seed in range(CASES):
        rng = random.Random(f"{board} {seed}")
        spec, side = seeded_player(rng, twin.k), rng.randint(0, 1)
        start = twin.game.position(twin.quiet_position(seed, rng.randint(8, 12)))
        question = start, side, replace(rng.choice(CRITERIA), finishes_ply=True)
        with Engines().open(twin.game, [arena.player(spec)]) as engine:
            plain, quick = (walked(engine, *question, s) for s in (NO_SHORTCUT, EVERY_SHORTCUT))
            assert outcome(quick) == outcome(plain), (spec, question)
            seen["unsafe" if plain.failures(1) else "safe"] += 1
            for shortcut in quick.shortcuts:
                without, alone = (walked(engine, *question, s) for s in (~shortcut, shortcut))
                assert outcome(without) == outcome(alone) == outcome(plain), (spec, question)
                seen[shortcut] += alone.positions < plain.positions
            for moves in quick.failures(4):
                for position, cell in zip(replay(start, moves), moves, strict=False):
                    assert position.ply % 2 != side or cell in engine.choose(position)
    assert min(seen["safe"], seen["unsafe"]) >= 15
    assert {each for each in Shortcut if not seen[each]} == set(IDLE.get(board, ()))


@pytest.mark.parametrize("board", BOARDS)
def test_seeded_players_have_the_same_odds_with_no_merging(board):
    twin, merged = naive.board(board), 0
    for seed in range(30):
        rng = random.Random(f"{board} {seed}")
        specs = rng.sample([seeded_player(rng, twin.k), rng.choice(["random", "medium"])], 2)
        question = twin.game.position(twin.quiet_position(seed, 11)), None, Criterion()
        with Engines().open(twin.game, list(map(arena.player, specs))) as engine:
            plain, quick = (walked(engine, *question, s) for s in (NO_SHORTCUT, EVERY_SHORTCUT))
        assert quick.chances_of_endings() == pytest.approx(plain.chances_of_endings()), specs
        assert quick.shortcuts in MERGES
        merged += quick.positions < plain.positions
    assert merged


@pytest.mark.slow
@pytest.mark.parametrize("board", ["3x3", "3x4", "2x2x3k3"])
def test_the_open_line_key_merges_what_its_twin_does(board):
    twin = naive.board(board)

    def key(cells):
        dead = twin.dead_cells(cells)
        return cells.count("."), *("#" if c in dead else mark for c, mark in enumerate(cells))

    with Engines().open(twin.game, [arena.player("random")]) as engine:
        walk = walked(engine, twin.game.position(), 0, Criterion(), Shortcut.OPEN_LINES)
    assert walk.positions == len(set(map(key, twin.open_positions())))


STOPS = Shortcut.FORCED_MOVES | Shortcut.LAST_LINE


@pytest.mark.parametrize(
    ("spec", "goal", "allowed"),
    [
        ("minimax(4)", "never-lose", EVERY_SHORTCUT),
        ("minimax(4, crowds) + focus", "never-lose", EVERY_SHORTCUT),
        ("seats(x=first, o=minimax(4, forks))", "never-lose", EVERY_SHORTCUT),
        ("minimax(3)", "never-lose", ~Shortcut.TRIPLES),
        ("minimax(1)", "never-lose", MERGES | STOPS),
        ("minimax(4, crowds(liking=1))", "never-lose", ~Shortcut.OPEN_LINES),
        ("minimax(4) + centre", "never-lose", ~Shortcut.OPEN_LINES),
        ("minimax(4) + first", "never-lose", ~MERGES),
        ("focus + minimax(4)", "never-lose", MERGES | Shortcut.LAST_LINE),
        ("early(minimax(4), plies=15)", "never-lose", MERGES | Shortcut.LAST_LINE),
        ("minimax(4)", "win", MERGES | Shortcut.FORCED_MOVES),
        ("minimax(4)", "keep-value", MERGES | Shortcut.FORCED_MOVES),
        ("minimax(4)", "fastest", MERGES),
        ("minimax(4) + anything", "never-lose", NO_SHORTCUT),
        ("minimax(4, level)", "never-lose", NO_SHORTCUT),
    ],
)
def test_which_shortcuts_a_player_gets(spec, goal, allowed):
    game = arena.Game("4x4")
    with Engines().open(game, [arena.player(spec)]) as engine:
        assert engine.walk(game.position(), 1, GOALS[goal].criterion).shortcuts == allowed


@arena.strategy
def anything(pos):
    return pos.moves


@arena.board_utility
def level(cells, lines):
    return 0


def test_a_utility_that_fails_to_give_its_table_gets_no_cut_off():
    broken = arena.line_utility(lambda mine, theirs: 1 // (mine + theirs - 3))
    player = arena.player("minimax(2)").steps[0].definition(2, broken)
    result = arena.verify(player, "4x4", seat="O", position="OX..XO....XO..OX")
    assert result.verdict == "refuted" and "ZeroDivisionError" in result.fault


@pytest.mark.parametrize(
    ("spec", "side", "criterion"),
    [
        ("minimax(2)", 1, Criterion(Ending.DRAW)),
        ("minimax(3) + first", 1, Criterion(Ending.DRAW)),
        ("minimax(3)", 1, Criterion(Ending.DRAW, Moves.NOT_LOSING, finishes_ply=True)),
        ("minimax(1)", None, Criterion()),
    ],
)
def test_more_cores_give_the_very_same_walk(monkeypatch, spec, side, criterion):
    game, results, started = arena.Game("4x4"), [], []
    start_thread = expanders.in_background
    monkeypatch.setattr(expanders, "BLOCK_NODES", 16)
    monkeypatch.setattr(expanders, "in_background", lambda f: started.append(f) or start_thread(f))
    for cores in (0, 1, 3):
        with Engines().open(game, [arena.player("random"), arena.player(spec)][side or 0 :]) as e:
            e.watch.spare_cores = cores
            walk = walked(e, game.position(), side, criterion)
        assert bool(started) == bool(cores)
        nodes, chances = walk.asked()
        totals = walk.positions, walk.chance_of_failure, walk.chances_of_endings()
        results.append([*totals, walk.failures(9), nodes.tolist(), chances.tolist()])
    assert results[0] == results[1] == results[2]


def test_a_lone_walk_is_given_the_idle_workers_cores(monkeypatch):
    started, start_thread = [], expanders.in_background
    monkeypatch.setattr(expanders, "in_background", lambda f: started.append(f) or start_thread(f))
    spec = "minimax(2, lines(mine=[1, 10, 31], theirs=[10, 18, 47]))"
    alone = arena.verify(spec, "4x5", seat="O", jobs=1)
    assert not started
    assert arena.verify(spec, "4x5", seat="O", jobs=2) == alone and started


@pytest.mark.slow
@pytest.mark.parametrize("beam", [1, 2, 3])
def test_a_beam_keeps_the_most_promising_moves(beam):
    """A win, then a block, then those on the fullest lines."""
    twin = naive.board("3x4")

    def promise(cells, cell):
        mine, theirs = (
            [marks for line, marks in twin.open_lines(cells, mark) if cell in line] for mark in "XO"
        )
        usual = sum(2 * 2**n for n in mine if n < 2) + sum(2**n for n in theirs if n < 2)
        return mine.count(2), theirs.count(2), usual, cell

    def moves(cells):
        if naive.to_move(cells) == "O" or cells == twin.start:
            return naive.empty(cells)
        return sorted(naive.empty(cells), key=lambda cell: promise(cells, cell))[-beam:]

    layer, positions = {twin.start}, 0
    while layer:
        positions += len(layer)
        layer = {naive.put(cells, cell) for cells in layer for cell in moves(cells)}
        layer = {cells for cells in layer if not twin.winner(cells)}
    with Engines().open(twin.game, [arena.player("random")]) as engine:
        walk = walked(engine, twin.game.position(), 1, Criterion(), NO_SHORTCUT, beam=beam)
    assert walk.positions == positions


@pytest.mark.parametrize("board", ["3x4", "4x4", "5x5k4", "2x4x4k4", "4x5g"])
def test_patterns_and_quiescence_fare_the_same_with_the_shortcuts_off(board):
    twin, seen = naive.board(board), Counter()
    files = [written(random_weights(twin.game, n, 9, n > 0), f"{n}.json") for n in range(3)]
    for seed in range(CASES):
        rng = random.Random(f"{board} {seed}")
        utility, hurry = rng.choice([*files, "patterns", "lines", "outcome"]), rng.random() < 0.7
        spec = f"minimax({rng.randint(1, 4)}, {utility}, hurry={hurry}, quiescence={seed % 4 > 0})"
        start = twin.game.position(twin.quiet_position(seed, rng.randint(8, 12)))
        question = start, rng.randint(0, 1), replace(rng.choice(CRITERIA), finishes_ply=True)
        with Engines().open(twin.game, [arena.player(spec)]) as engine:
            plain, quick = (walked(engine, *question, s) for s in (NO_SHORTCUT, EVERY_SHORTCUT))
            assert outcome(quick) == outcome(plain), (spec, question)
        seen["unsafe" if plain.failures(1) else "safe"] += 1
        seen["shortened"] += quick.positions < plain.positions
    assert min(seen["safe"], seen["unsafe"], seen["shortened"]) > 5
