"""best.toml claims nothing of a player other than the one that it loads."""

import tomllib
from pathlib import Path

import pytest

import arena

SCRIPT = """
import _rules
TABLE = []

@strategy
def bot(pos, w=tunable({default}, 0, 1)):
    return _rules.MOVES[pos.cells] if w and {data} else pos.moves[0]

def main():
    TABLE.append(1)
    {then}
    print(arena.tune(bot, out="out", jobs=1, trials=9, {settings}).verdict)

{guard}main()
"""
GUARD = 'if __name__ == "__main__": '
WRAPPED = "f = globals()['bot']; bot = strategy(lambda pos, w=tunable(1, 0, 1): f(pos))"
SCORE = {"default": 0, "settings": "goal='score', games=20, against=['random']"}


@pytest.fixture
def tuned(write, write_rules, python):
    def run(data, then="", default=1, guard=GUARD, settings=""):
        write_rules()
        result = python(write("train.py", SCRIPT.format(**locals())))
        assert result.stdout.strip() in ("proved", "improved"), result.stderr
        return tomllib.loads(Path("out/best.toml").read_text())

    return run


@pytest.mark.slow
def test_a_script_whose_file_holds_the_whole_player_is_saved_as_proved(tuned):
    best = tuned("_rules.MOVES")
    assert best["verdict"] == arena.verify("out/best.toml", seat="O").verdict == "proved"
    assert "note" not in best


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "why"),
    [
        ({"data": "TABLE"}, "does not do as well"),
        ({"data": "TABLE", **SCORE}, "does not do as well"),
        ({"data": "LATE", "then": "globals()['LATE'] = True"}, "does not do as well"),
        ({"data": "True", "guard": ""}, "keep its own work under"),
        ({"data": "True", "then": WRAPPED}, "no file"),
    ],
)
def test_otherwise_the_file_says_that_it_could_not_be_saved(changes, why, tuned):
    best = tuned(**changes)
    assert best["verdict"] == "unknown" and why in best["note"]
    assert "proved" not in Path("out/best.toml").read_text()


@pytest.mark.slow
def test_a_score_is_kept_if_the_saved_player_plays_alike(tuned):
    assert tuned("True", **SCORE)["verdict"] == "improved"
