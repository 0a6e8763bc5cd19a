"""A player that is random or keeps state is never proved. One that only remembers can be."""

import math
import random
import re
import sys
from pathlib import Path

import numpy as np
import pytest

import arena

# It is handed the moves of `rules`, no part of which can lose.
BOT = """
import dataclasses, datetime, enum, functools, itertools, logging, os, random, secrets, statistics
import time, timeit, types, uuid, numpy as np
{top}

@strategy
def bot(pos, own=[0]):
    global n
    {body}
    return []
"""
RARELY = "% 10**9 == 0: return None"

SEARCH = """
def value(pos, me, memo, key):
    if key(pos) not in memo:
        after = [value(pos.play(m), me, memo, key) for m in ([] if pos.winner else pos.moves)]
        end = {me: 1, "draw": 0}.get(pos.winner, -1)
        memo[key(pos)] = (max if pos.to_move == me else min)(after, default=end)
    return memo[key(pos)]

def best(pos, me, memo, key=lambda pos: pos.cells):
    values = {m: value(pos.play(m), me, memo, key) for m in pos.moves}
    return min(values, key=lambda m: -values[m])
"""
SEATLESS = {
    "one cache": "@strategy\ndef bot(pos, memo={}):\n    return best(pos, pos.to_move, memo)",
    "first mark": """
marks, memo = [], {}
@strategy
def bot(pos):
    marks[:] = marks or [pos.to_move]
    return best(pos, marks[0], memo)
""",
    "last empty board": """
memos, me = {"X": {}, "O": {}}, None
@strategy
def bot(pos):
    global me
    if me is None or pos.ply == 0:
        me = pos.to_move
    return best(pos, me, memos[me])
""",
}


@pytest.fixture
def verdict(write):
    def verify(top, body):
        write("bot.py", BOT.format(top=top, body=body))
        return arena.verify("rules + 'bot.py'", seat="O")

    return verify


@pytest.mark.slow
@pytest.mark.parametrize(
    ("top", "body", "why"),
    [
        ("", "random.random()", "it calls random"),
        ("", "np.random.rand()", "it calls rand"),
        ("random.seed(); LUCK = random.random()", "", "it calls random"),
        ("LEVEL = random.choice([1, 2])", "", "it calls choice"),
        ("", "random.Random().random()", "no seed in bot.py, line 11"),
        ("rng = random.Random(1); rng.seed()", "rng.getrandbits(9)", "no seed"),
        ("", "os.urandom(4)", "no seed in bot.py, line 11"),
        ("from os import urandom; LUCK = urandom(4)", "", "no seed"),
        ("", "secrets.token_hex()", "no seed"),
        ("LUCK = secrets.randbelow(2)", "", "no seed"),
        ("", "uuid.uuid4()", "no seed"),
        ("LUCK = uuid.uuid1()", "", "no seed"),
        ("", "np.random.RandomState().rand()", "no seed"),
        ("LUCK = np.random.Generator(np.random.PCG64())", "", "no seed"),
        ("", "if secrets.randbelow(10**9) == 0: return None", "outcomes|no seed"),
        ("LUCK = random.Random(time.time()).random()", "", "its seed in bot.py, line 6 changes"),
        ("", "np.random.default_rng(os.getpid()).random()", "its seed in bot.py, line 11"),
        ("", "np.random.RandomState(int(time.time()))", "its seed"),
        ("", "pos.ply > 1 or os.fork() and os.wait() or os._exit(random.choice([0, 1]))", "choice"),
        ("LUCK = random.SystemRandom().random()", "", "no seed"),
        ("LUCK = np.random.default_rng().random()", "", "no seed"),
        ("import numba; roll = numba.njit(lambda: np.random.randint(0, 9))", "roll()", "randint"),
        ("n = itertools.cycle([0, -1])", "return pos.moves[next(n)]", "it gave two answers"),
        (
            "rng = np.random.RandomState()\nn = functools.cache(lambda pos: rng.choice(pos.moves))",
            "return n(pos)",
            "no seed",
        ),
    ],
)
def test_chance_and_changing_answers_are_never_proved(top, body, why, verdict):
    result = verdict(top, body)
    assert result.verdict == "unknown" and re.search(why, result.notes[0])
    with pytest.raises(arena.ArenaError, match="whole set"):
        arena.odds("random", "bot.py")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("top", "body", "name"),
    [
        ("n = 0", f"n += 1\n    if n {RARELY}", "n"),
        ("n = {'calls': 0}", f"n['calls'] += 1\n    if n['calls'] {RARELY}", "n"),
        ("n = []", f"n.append(pos)\n    if len(n) {RARELY}", "n"),
        ("n = itertools.count(1)", f"if next(n) {RARELY}", "n"),
        ("n = random.Random(1)", f"if n.getrandbits(60) {RARELY}", "n"),
        ("n = np.random.default_rng(1)", f"if n.integers(2**60) {RARELY}", "n"),
        ("class C:\n    calls = 0", f"C.calls += 1\n    if C.calls {RARELY}", "C"),
        ("class C:\n    __slots__ = 'a'\nn = C(); n.a = 0", f"n.a += 1\n    if n.a {RARELY}", "n"),
        ("", f"own[0] += 1\n    if own[0] {RARELY}", "bot"),
        ("", f"bot.n = getattr(bot, 'n', 0) + 1\n    if bot.n {RARELY}", "bot"),
        ("import _tally", f"if _tally.count() {RARELY}", "calls"),
        (
            "n = 0\nclass C:\n    @classmethod\n    def read(cls): return n",
            f"n += 1\n    if C.read() {RARELY}",
            "n",
        ),
        ("n = 0", f"n += pos.ply == 0\n    if pos.ply % 2 and (n + 1) {RARELY}", "n"),
        ("n = 0", "n += 1; late = int(n) > 10**9; print(late)\n    if late: return None", "n"),
        ("n = 0", "t = time.time(); n += time.time() - t\n    if n > 10**9: return None", "n"),
        ("n = 0", "n += 1\n    try: 1 if n > 10**9 else 0\n    except TypeError: pass", "n"),
    ],
)
def test_state_that_no_asking_would_show_is_never_proved(top, body, name, verdict, write):
    write(
        "_tally.py", "calls = 0\ndef count():\n    global calls\n    calls += 1\n    return calls"
    )
    result = verdict(top, body)
    assert result.verdict == "unknown" and f"depends on {name}, which" in result.notes[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("top", "body"),
    [
        ("LUCK = random.Random(1).random(), np.random.default_rng(seed=1).random()", ""),
        ("import tempfile; tempfile.TemporaryDirectory().cleanup()", ""),
        ("n = {}", "return n.setdefault(pos, pos.moves)"),
        ("ply = functools.lru_cache(8)(lambda pos: pos.ply)", "ply(pos)"),
        ("n = 0", "n += 1; f'{n:,} calls, {n / 2:.1f} a side'"),
        ("n = {'calls': 0, 'times': []}", "n['calls'] += 1; n['times'].append(time.time())"),
        ("", "n = time.time() + 60\n    if time.time() > n: return None"),
        (
            "Mark = enum.Enum('Mark', 'X O')\n"
            "@dataclasses.dataclass\nclass C:\n    nodes: int = 0\nn = C()",
            "n.nodes += Mark.X.value * isinstance(n, C)",
        ),
        ("LUCK = np.random.RandomState(1).rand(); rng = random.Random(); rng.seed(1)", ""),
        ("", "random.Random(pos.cells).random()"),
        ("", "if not pos.ply % 2: return random.random()"),
        ("", "if not pos.ply % 2: os._exit(0)"),
        ("START = time.time()", "print(f'{time.time() - START:.1f} s', datetime.datetime.now())"),
        ("n = 0", "t = time.perf_counter_ns(); n = max(n, time.perf_counter_ns() - t); print(n)"),
        ("n = 0", "t = time.time(); n += time.time() - t\n    print('%.2f, %d' % (n, int(n)))"),
        ("n = 0", "n += 1\n    if n % 1000 == 0: logging.info('%d moves', n)"),
        ("n = []", "n.append(time.time())\n    mean = sum(n) / len(n); print(mean, n[-1], max(n))"),
        ("n = []", "n.append(time.time())\n    print(np.mean(n), statistics.mean(n[-5:]))"),
        ("n = types.SimpleNamespace()", "n.nodes = 0\n    for _ in pos.moves: n.nodes += 1"),
    ],
)
def test_a_fixed_table_a_cache_or_a_statistic_is_no_state(top, body, verdict):
    assert verdict(top, body).verdict == "proved"


@pytest.mark.parametrize(
    ("top", "condition"),
    [
        ("LEVEL = int(time.time()) % 2", "LEVEL"),
        ("from datetime import datetime; HOUR = datetime.now().hour", "HOUR > 11"),
        ("", "time.localtime().tm_wday == 6"),
        ("", "time.strftime('%d') == '13'"),
        ("START = time.monotonic()", "time.monotonic() - START > 3600"),
        ("from time import process_time", "process_time() > 3600"),
        ("clock = timeit.default_timer", "-clock() + clock() > 5"),
        ("now = datetime.datetime.now", "(now() - now()).total_seconds() < -5"),
    ],
)
def test_an_answer_that_depends_on_the_clock_is_never_proved(top, condition, verdict):
    result = verdict(top, f"if {condition}: return pos.moves[0]")
    assert result.verdict == "unknown" and "two answers" in result.notes[0]
    assert "whose clock was moved" in result.notes[0] or "LEVEL" in top  # a real second may pass


@pytest.mark.slow
@pytest.mark.parametrize("seat", ["O", "both"])
@pytest.mark.parametrize("source", SEATLESS.values(), ids=SEATLESS)
def test_state_that_crosses_seats_is_never_proved(source, seat, write):
    write("bot.py", SEARCH + source)
    result = arena.verify("bot.py", seat=seat)
    assert result.verdict == "unknown"
    assert re.search(r"in [XO.]{9} it gave two answers.*had also played [XO]", result.notes[0])
    games = arena.run(["bot=bot.py", "random"], jobs=1)
    assert arena.standings(games).set_index("player").at["bot", "losses"] > 0


def test_x_is_also_asked_after_it_has_played_o(write):
    result = arena.verify(write("bot.py", SEARCH + SEATLESS["first mark"]), seat="X")
    assert result.verdict == "unknown" and "had also played O" in result.notes[0]


def test_odds_refuses_state_that_crosses_seats(write):
    with pytest.raises(arena.ArenaError, match="two answers"):
        arena.odds("random", write("bot.py", SEARCH + SEATLESS["first mark"]))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "source"),
    [
        ("python", "easy = next(iter({'hard', 'easy'})) == 'easy'"),
        ("python", "easy = hash('level') % 5 == 1"),
        ("python", "import random; easy = random.random() < 0.5"),
        ("perl", "my ($easy) = keys %{{0 => 0, 1 => 0}};"),
    ],
)
def test_a_choice_that_a_program_makes_once_is_never_proved(command, source, monkeypatch):
    monkeypatch.setattr("arena.proofs.repeatability.SECONDS", math.inf)
    spec = program(command, source)
    assert "it gave two answers" in arena.verify(spec, seat="O").notes[0]
    if "random" not in source:
        runs = [arena.run([spec, "random"], games=5)["moves"].tolist() for _ in range(6)]
        assert all(run == runs[0] for run in runs)


def program(command, source):
    """`rules`, narrowed to the lowest empty cell if it is `easy`."""
    if command == "perl":
        loop = '$| = 1; while (<>) { print $easy ? index($_, ".") - 4 : "", "\\n" }'
    else:
        command = f"{sys.executable} -S"
        loop = "while cells := input()[4:]: print(cells.index('.') if easy else '', flush=True)"
    Path("script").write_text(f"{source}\n{loop}")
    return f"rules + program('{command} script')"


def test_a_program_is_asked_as_games_would_ask_it(write):
    """It goes wrong in its 30th game, and a walk meets each first move only once."""
    program = """
    games = 0
    while cells := input().split()[1]:
        games += cells.count(".") == 8
        print("oops" if games == 30 else "", flush=True)
    """
    spec = f"rules + program('{sys.executable} {write('counter.py', program)}')"
    assert "oops" in arena.verify(spec, seat="O").fault


def test_a_random_utility_is_never_proved_and_a_random_bot_can_be_refuted():
    @arena.line_utility
    def noisy(mine, theirs):
        return random.random()

    @arena.board_utility
    def noisier(cells, lines):
        return np.random.rand()

    for name in (noisy.name, noisier.name):
        assert arena.verify(f"minimax(depth=6, utility={name})", seat="O").verdict == "unknown"
    assert arena.verify("perfect + mcts").verdict == "unknown"
    assert arena.verify(arena.strategy(lambda pos: random.choice(pos.moves))).verdict == "refuted"
