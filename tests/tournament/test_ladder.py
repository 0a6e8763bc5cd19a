"""A run that gains players has the games of one that had them all from the start."""

import json
import random
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import arena
from arena.tournament.store.numbering import Block, Numbering
from tests.tournament.same import assert_same_games, assert_same_pairings

PLAYERS = ["random", "medium", "rules", "minimax(depth=1)", "mcts(simulations=20)"]
SETTINGS = {"boards": ["3x3", "4x4"], "games": 6, "openings": 1, "seed": 3}
READER = """
import pathlib
CELL = int(pathlib.Path(__file__).with_name("cell.txt").read_text())

@strategy
def bot(pos):
    return CELL if CELL in pos.moves else pos.moves
"""


def parts():
    return {path: path.read_bytes() for path in Path("out/games").iterdir()}


@pytest.mark.parametrize("has_gauntlet", [False, True])
def test_it_grows_a_player_at_a_time(has_gauntlet, cli):
    before, files = arena.run(PLAYERS[:2], out="out", **SETTINGS), parts()
    for count in range(3, 6):
        entered = PLAYERS[:count][:: (-1) ** count]  # in any order
        gauntlet = PLAYERS[count - 1] if has_gauntlet else None
        games = arena.run(entered, gauntlet=gauntlet, jobs=1 + count % 2, out="out", **SETTINGS)
        assert_same_games(games[: len(before)], before)
        assert files.items() <= parts().items()
        before, files = games, parts()
    whole = arena.run(PLAYERS, **SETTINGS)
    assert_same_pairings(games, whole)
    assert_same_games(arena.load("out"), games)
    assert list(games["game"]) == list(range(len(whole)))
    assert len(pd.read_parquet("out/games")) == len(whole)
    assert list(arena.roster(games)["player"]) == PLAYERS
    pd.testing.assert_frame_equal(arena.ratings(games), arena.ratings(whole))
    shown = json.loads(cli("report", "out", "--json").stdout)
    assert (shown["games"], len(shown["standings"])) == (len(whole), 10)
    assert arena.replay("out", len(whole) - 1).row["x"] == PLAYERS[-1]


def test_it_gains_games_and_players_in_any_order():
    settings = SETTINGS | {"out": "out"}
    arena.run(PLAYERS[:3], **settings)
    arena.run(PLAYERS[:4], gauntlet=PLAYERS[3], **settings | {"games": 9})
    fewer = arena.run(PLAYERS, **settings | {"games": 2})
    assert_same_pairings(fewer, arena.run(PLAYERS, **SETTINGS | {"games": 2}))
    games = arena.run(PLAYERS, **settings | {"games": 11})
    assert_same_pairings(games, arena.run(PLAYERS, **SETTINGS | {"games": 11}))


def test_a_gauntlet_becomes_a_round_robin():
    assert len(arena.run(PLAYERS[:3], gauntlet="rules", out="out", **SETTINGS)) == 48
    assert_same_pairings(
        arena.run(PLAYERS[:3], out="out", **SETTINGS), arena.run(PLAYERS[:3], **SETTINGS)
    )


def test_the_newcomer_is_in_the_reports_examples():
    arena.run(PLAYERS[:2], games=200, out="out")
    arena.run(PLAYERS[:3], games=200, out="out")
    assert "The top two meet" in Path("out/report.html").read_text()


def test_a_version_that_is_left_out_needs_none_of_its_files(write, cli):
    write("bot.py", READER), write("cell.txt", "0")
    rival = write("rival.py", "@strategy\ndef bot(pos):\n    return pos.moves")
    first = arena.run({"v1": "bot.py", "rival": rival}, games=5, out="out")
    write("cell.txt", "4")
    with pytest.raises(arena.ArenaError, match=r"cell\.txt.* has changed since.*needs a new name"):
        arena.run({"v1": "bot.py", "rival": rival}, games=5, out="out")
    games = arena.run({"v2": "bot.py", "rival": rival}, games=5, out="out")
    assert_same_games(games[:10], first)
    assert set(games.query("x == 'v2'")["moves"].str[0]) == {"4"}
    Path("bot.py").unlink()
    result = cli("run", "-p", f"rival={rival}", "-p", "medium", "--games=8", "--out=out", "--json")
    assert (result.exit_code, json.loads(result.stdout)["games"]) == (0, 36)
    write("bot.py", READER)
    with pytest.raises(arena.ArenaError, match=r"cell\.txt, which the player v1 uses"):
        arena.run({"v1": "bot.py", "v2": "bot.py"}, out="out")


def test_games_that_were_cut_short_are_played_while_their_players_are_there(cli, capsys):
    arena.run(PLAYERS[:2], out="out", **SETTINGS)
    kept = parts()
    arena.run(PLAYERS[:3], out="out", **SETTINGS)
    for path in parts().keys() - kept.keys():
        path.unlink()
    arena.run([*PLAYERS[:2], PLAYERS[3]], out="out", **SETTINGS)
    assert "48 more are not played, as their players are left out" in capsys.readouterr().err
    assert "unfinished" not in cli("report", "out").stdout
    games = arena.run(PLAYERS, gauntlet=PLAYERS[4], out="out", **SETTINGS)
    whole = arena.run(PLAYERS, **SETTINGS)
    never_met = whole[["x", "o"]].isin(PLAYERS[2:4]).all(axis=1)
    assert_same_pairings(games, whole[~never_met])


@pytest.mark.slow
def test_kills_while_it_grows(python):
    arena.run(PLAYERS[:2], games=5000, out="out")
    result = python(Path(__file__).with_name("killer.py"), 5000, 6, *PLAYERS[:3])
    assert result.returncode == 0, result.stderr
    assert 10_000 < int(result.stdout.split()[-1]) < 30_000
    games = arena.run(PLAYERS[:4], games=5000, gauntlet=PLAYERS[3], out="out")
    assert_same_pairings(games, arena.run(PLAYERS[:4], games=5000))


@pytest.mark.parametrize("other_way", [{"players": [*PLAYERS[:2], "rules=win"]}, {"games": 9}])
def test_a_part_of_a_copy_that_grew_otherwise_is_not_counted(other_way, cli):
    arena.run(PLAYERS[:2], out="out", **SETTINGS)
    shutil.copytree("out", "copy")
    arena.run(**{"players": PLAYERS[:2], "out": "copy"} | SETTINGS | other_way)
    games = arena.run(PLAYERS[:3], out="out", **SETTINGS)
    shutil.copytree("copy/games", "out/games", dirs_exist_ok=True)
    assert "is from another run" in cli("report", "out").stderr
    assert_same_games(arena.run(PLAYERS[:3], out="out", **SETTINGS), games)


def test_a_comparison_adds_no_player():
    arena.run(PLAYERS[:2], games=2, out="out")
    with pytest.raises(arena.ArenaError, match="holds another run"):
        arena.compare("random", "rules", openings=0, out="out")


@pytest.mark.parametrize("damage", ['"0-9"', '"zero"', "null"])
def test_damaged_blocks(damage):
    for count in (2, 3):
        arena.run(PLAYERS[:count], games=1, out="out")
    path = Path("out/run.json")
    path.write_text(path.read_text().replace('"0-1"', damage))
    with pytest.raises(arena.ArenaError, match="is damaged"):
        arena.load("out")


@pytest.mark.parametrize("seed", range(20))
def test_every_id_stands_for_one_game_and_never_changes(seed):
    rng, known = random.Random(seed), {}
    numbering = Numbering(rng.randint(1, 3), [Block([(0, 1)], range(2), "")])
    everyone = [(a, b) for a in range(5) for b in range(a + 1, 5)]
    for _ in range(6):
        numbering = numbering.with_games(sorted(rng.sample(everyone, 3)), rng.randint(1, 9), "")
        now = {}
        for index in numbering.pairings_without(set()):
            ids = numbering.ids(index, numbers := numbering.numbers(index))
            assert np.array_equal(numbering.locate(ids + 1), [[index] * len(ids), numbers])
            now |= {int(id_): (numbering.pairing(index), n) for n, id_ in enumerate(ids)}
        assert sorted(now) == list(range(0, numbering.count(), 2))
        assert numbering.count(4) == 2 * sum(number < 4 for _, number in now.values())
        assert known.items() <= now.items()
        known = now
