"""A bot that draws among finitely many options is proved or refuted over all of them."""

import itertools
import re

import pytest

import arena
from arena.outside.chance.tracker import MAX_OUTCOMES, TRIES, Tracker

BOT = """
import random, secrets
import numpy as np
{top}

@strategy
def bot(pos, w=tunable(0, 0, 1)):
    global level
    best = {best}
    {body}
"""
DRAWS = [
    ("", "return random.choice(best)"),
    ("from random import randrange", "return best[randrange(len(best))]"),
    ("random.seed(7)", "return best[random.randint(1, len(best)) - 1]"),
    ("", "return random.choices(range(9), [cell in best for cell in range(9)])"),
    ("", "return random.sample(best, 1)"),
    ("", "return secrets.choice(best)"),
    ("rng = random.Random()", "return rng.choice(best)"),
    ("", "return np.random.choice(best)"),
    ("", "return np.random.choice(9, 1, p=[(cell in best) / len(best) for cell in range(9)])"),
    ("", "return best[np.random.randint(len(best))]"),
    ("rng = np.random.default_rng()", "return rng.choice(best)"),
    ("", "return best[np.random.default_rng().integers(1, len(best), endpoint=True) - 1]"),
]


@pytest.fixture
def bot(write):
    def make(top, body, best="pos.wins or pos.blocks or pos.moves"):
        write("bot.py", BOT.format(top=top, body=body, best=best))
        return "'bot.py:bot'"

    return make


@pytest.mark.slow
@pytest.mark.parametrize(("top", "body"), DRAWS)
def test_a_draw_is_walked_as_the_whole_set_is(top, body, bot, write_rules):
    write_rules()
    rules = "from _rules import MOVES\n" + top
    safe = arena.verify(bot(rules, body, "MOVES[pos.cells]"), seat="X")
    whole = arena.verify(bot(rules, "return best", "MOVES[pos.cells]"), seat="X")
    assert (safe.verdict, safe.positions) == ("proved", whole.positions)
    assert "Every outcome" in safe.notes[0] and "Every outcome" not in whole.notes[0]
    unsafe = arena.verify(bot(top, body), seat="O")
    assert unsafe.moves == arena.verify(bot(top, "return best"), seat="O").moves is not None


def test_a_rare_outcome_in_one_position_refutes(bot):
    rare = "pos.cells == 'X........' and random.randrange(30) == random.randint(29, 59)"
    result = arena.verify(bot("", f"return 1 if {rare} else []") + " + rules", seat="O")
    assert (result.verdict, result.moves[:2]) == ("refuted", [0, 1])


def test_later_steps_narrow_each_outcome_on_its_own(bot):
    assert arena.verify(bot("", "return pos.moves") + " + perfect").verdict == "proved"
    drawn = bot("", "return random.choice(pos.moves)")
    assert arena.verify(f"{drawn} + perfect").verdict == "refuted"


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ("random.shuffle(best); return best[0]", "over 1,000 outcomes"),
        ("while (cell := random.randrange(9)) not in best: pass\n    return cell", "outcomes"),
        ("return max(best, key=lambda cell: random.random())", "it calls random"),
        ("np.random.shuffle(best); return best[0]", "it calls shuffle"),
        ("return np.random.choice(best, 2)", "it calls choice"),
        ("random.seed(1); return random.choice(best)", "it calls choice"),
        ("level = level or random.choice([1, 2]); return best", "remembers what it drew"),
    ],
)
def test_what_cannot_be_followed_is_unknown_with_a_count(body, why, bot):
    result = arena.verify("rules + " + bot("level = 0", body), seat="O")
    assert result.verdict == "unknown" and why in result.notes[0]
    assert re.search(r"As O, [\d,]+ of its answers were tried, and all were safe", result.notes[0])


def test_a_level_that_is_drawn_for_each_game_is_never_proved(bot):
    body = "if not pos.ply: level = random.randrange(900)\n    elif level == 450: return best[0]"
    body += "\n    return []"
    result = arena.verify("perfect + " + bot("level = 0", body), seat="X")
    assert result.verdict == "unknown" and "depends on level" in result.notes[0]


def test_the_tuner_follows_every_outcome(bot):
    body = "return 1 if not w and pos.cells == 'X........' and not random.randrange(500) else []"
    result = arena.tune(bot("", body) + " + rules", trials=40)
    assert (result.verdict, list(result.weights.values())) == ("proved", [1])


def test_each_outcome_comes_exactly_once():
    chance, seen = Tracker(), []
    for _ in chance.each_outcome():
        first = chance.pick(4)
        seen.append((first, *(chance.pick(3) for _ in range(first))))
    expected = [(n, *rest) for n in range(4) for rest in itertools.product(range(3), repeat=n)]
    assert sorted(seen) == expected and not chance.use


@pytest.mark.parametrize(
    ("count", "answers"), [(MAX_OUTCOMES, MAX_OUTCOMES), (MAX_OUTCOMES + 1, TRIES)]
)
def test_the_limit(count, answers):
    chance = Tracker()
    for _ in chance.each_outcome():
        chance.pick(count)
    assert (chance.answers, bool(chance.use)) == (answers, count > MAX_OUTCOMES)
