"""A player that is random or keeps state is never proved. One that only remembers can be."""

import math
import random
import sys

import numpy as np
import pytest

import arena
from arena.exact.goals import NEVER_LOSE
from arena.exact.walking import Question, _examine
from arena.players.engines import Engines

# It is handed the moves of `rules`, no part of which can lose.
BOT = """
import dataclasses, enum, functools, itertools, random, time, types
import numpy as np
{top}

@strategy
def bot(pos, own=[0]):
    global n
    {body}
    return []
"""
RARELY = "% 10**9 == 0: return None"


@pytest.fixture
def verdict(write):
    def verify(top, body):
        write("bot.py", BOT.format(top=top, body=body))
        return arena.verify("rules + 'bot.py'", seat="O")

    return verify


@pytest.mark.parametrize(
    ("top", "body", "why"),
    [
        ("", "return random.choice(pos.moves)", "it calls choice"),
        ("", "np.random.rand()", "it calls rand"),
        ("random.seed(); LUCK = random.random()", "", "it calls random"),
        ("", "random.Random()", "no seed in bot.py, line 11"),
        ("LUCK = random.SystemRandom().random()", "", "no seed"),
        ("LUCK = np.random.default_rng().random()", "", "no seed"),
        ("import numba; roll = numba.njit(lambda: np.random.randint(0, 9))", "roll()", "randint"),
        ("n = itertools.cycle([0, -1])", "return pos.moves[next(n)]", "random or keeps state"),
        (
            "rng = np.random.RandomState()\nn = functools.cache(lambda pos: rng.choice(pos.moves))",
            "return n(pos)",
            "random or keeps state",
        ),
    ],
)
def test_chance_and_changing_answers_are_never_proved(top, body, why, verdict):
    result = verdict(top, body)
    assert result.verdict == "unknown" and why in result.notes[0]
    with pytest.raises(arena.ArenaError, match="whole set"):
        arena.odds("random", "bot.py")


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
        ("n = 0", "n += 1\n    try: 1 if n > 10**9 else 0\n    except TypeError: pass", "n"),
    ],
)
def test_state_that_no_asking_would_show_is_never_proved(top, body, name, verdict, write):
    write(
        "_tally.py", "calls = 0\ndef count():\n    global calls\n    calls += 1\n    return calls"
    )
    result = verdict(top, body)
    assert result.verdict == "unknown" and f"depends on {name}, which" in result.notes[0]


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
        ("n = types.SimpleNamespace()", "n.nodes = 0\n    for _ in pos.moves: n.nodes += 1"),
    ],
)
def test_a_fixed_table_a_cache_or_a_statistic_is_no_state(top, body, verdict):
    assert verdict(top, body).verdict == "proved"


def test_a_program_is_asked_as_games_would_ask_it(write, monkeypatch):
    """It goes wrong in its 30th game, and a walk meets each first move only once."""
    program = """
    games = 0
    while cells := input().split()[1]:
        games += cells.count(".") == 8
        print("oops" if games == 30 else "", flush=True)
    """
    spec = f"rules + program('{sys.executable} {write('counter.py', program)}')"
    monkeypatch.setattr("arena.exact.determinism.check.IN_PLAY_SECONDS", math.inf)
    question = Question(arena.player(spec), arena.Game("3x3").position(), 1, NEVER_LOSE, 2**30)
    assert "oops" in _examine(Engines(), question).fault.detail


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
