"""Whatever an earlier version stored still opens."""

import json
import shutil
from pathlib import Path

import optuna
import pandas as pd
import pytest

import arena
from tests.tournament.same import assert_same_games, assert_same_pairings

FIXTURES = Path(__file__).parent / "fixtures"
PLAYERS = ["shaky", "medium", "deep=minimax(depth=3)"]
SETTINGS = {"boards": ["3x3", "3x3x3"], "openings": 1, "seed": 7}


@pytest.fixture(autouse=True)
def format_1():
    shutil.copytree(FIXTURES / "format-1", Path(), dirs_exist_ok=True)


def test_the_run_opens_whole(cli):
    games, standings = arena.load("run"), pd.read_csv("run/standings.csv")
    assert list(games["game"]) == list(range(60))
    assert list(arena.roster(games)["spec"]) == ["shaky", "medium", "minimax(depth=3)"]
    columns = ["board", "player", "wins", "draws", "losses", "faults"]
    rows = json.loads(cli("report", "run", "--json").stdout)["standings"]
    assert pd.DataFrame(rows)[columns].equals(standings[columns])
    assert standings["faults"].sum() == (games["reason"] == "illegal").sum() > 0
    assert cli("replay", "run", 59).exit_code == 0


def test_the_run_resumes_and_extends_with_the_games_that_its_seed_still_gives(capsys):
    games = arena.run(PLAYERS, games=8, out="run", **SETTINGS)
    assert "already has 60 of these 96 games" in capsys.readouterr().err
    assert_same_games(games, arena.run(PLAYERS, games=8, **SETTINGS))


def test_the_run_gains_a_player():
    stored = arena.load("run")
    games = arena.run([*PLAYERS, "rules"], games=5, out="run", **SETTINGS)
    assert_same_games(games[:60], stored)
    assert_same_pairings(games, arena.run([*PLAYERS, "rules"], games=5, **SETTINGS))


def test_a_ladder_of_format_2_opens_whole_and_grows():
    shutil.copytree(FIXTURES / "format-2" / "ladder", "ladder")
    stored, standings = arena.load("ladder"), pd.read_csv("ladder/standings.csv")
    assert list(stored["game"]) == list(range(60))
    assert list(stored["opening_number"][:8]) == [1, 1, 1, 1, 2, 2, 2, 2]
    assert sorted(arena.standings(stored)["wins"]) == sorted(standings["wins"])
    players = ["random", "medium", "rules", "deep=minimax(depth=3)", "win"]
    settings = {"boards": ["3x3", "4x4"], "moves": ["b2", "a1 b2"], "games": 6}
    games = arena.run(players, out="ladder", **settings)
    assert_same_games(games[:60], stored)
    assert_same_pairings(games, arena.run(players, **settings))


def test_the_book_has_every_search_of_the_run(capsys):
    games = arena.run(PLAYERS, games=5, book="choices.book", **SETTINGS)
    assert "hits, 0 new searches" in capsys.readouterr().err
    assert_same_games(games, arena.load("run"))


def test_the_tuning_run_opens_whole(cli):
    report = json.loads(cli("report", "tuning", "--json").stdout)
    assert arena.player("tuning/best.toml") == arena.player(report["player"])
    assert arena.verify("tuning/best.toml", seat="O").verdict == report["verdict"] == "refuted"
    study = optuna.load_study(study_name="arena", storage="sqlite:///tuning/study.db")
    values = pd.read_parquet("tuning/trials.parquet")["value"]
    assert [trial.value for trial in study.trials] == list(values) and len(values) == 6


def test_the_tuning_run_goes_on():
    stored = list(pd.read_parquet("tuning/trials.parquet")["value"])
    result = arena.tune("minimax(depth=1)", "3x3", trials=8, out="tuning")
    assert result.trials == 8
    assert [trial.value for trial in result.study.trials[:6]] == stored


def test_learned_weights_keep_their_meaning_and_their_folder_opens_whole(cli):
    shutil.copytree(FIXTURES / "weights-1" / "learned", "learned")
    position, weights = arena.Game("4x5g").position(moves="1223343"), Path("learned/weights.json")
    values = arena.player("learned/best.toml").analyse(position).values
    assert values == {2: -2759, 6: -2586, 10: -2200, 13: -539, 19: 10**17 + 12}
    assert json.loads(cli("report", "learned", "--json").stdout)["verdict"] == "improved"
    stored = json.loads(weights.read_text())
    arena.learn("minimax(depth=1, utility=patterns)", "4x5g", games=2000, out="learned")
    assert json.loads(weights.read_text()) == stored
