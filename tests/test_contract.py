"""What programs may rely on. A release can add to these lists, but change nothing in them."""

import inspect

import pytest
import typer

import arena
from arena.cli.app import app

WORKERS = "jobs=None, out=None, time_limit=None, move_timeout=10.0, cluster=None, book=None"
WORKERS += ", memory_limit=None"
CHOSEN = "moves=None, opening_file=None"
START = "moves=None, first='X'"
WALK = f"position=None, {START}, time_limit=None, memory_limit=None, move_timeout=10.0, book=None"
# Positional parameters, then keywords.
SIGNATURES = {
    "run": (
        "players, boards='3x3'",
        f"games=100, seed=0, openings=0, gauntlet=None, {CHOSEN}, {WORKERS}",
    ),
    "tune": (
        "player='minimax(depth=2)', board=None",
        "boards=None, goal='never-lose', seat=None, against=None, games=None, openings=None, "
        f"trials=None, sampler=None, ranges=None, seed=0, {CHOSEN}, {WORKERS}",
    ),
    "learn": (
        "player=None, board='3x3'",
        "games=None, seed=0, jobs=None, out=None, time_limit=None, move_timeout=10.0",
    ),
    "ablate": (
        "player, board='3x3'",
        "games=2000, openings=None, seed=0, jobs=None, move_timeout=10.0, memory_limit=None, "
        "cluster=None",
    ),
    "compare": (
        "a, b, board='3x3'",
        "elo0=0, elo1=10, alpha=0.05, beta=0.05, openings=None, max_pairs=20000, seed=0, "
        f"{CHOSEN}, {WORKERS}",
    ),
    "verify": (
        "player, board=None",
        f"seat=None, goal='never-lose', seed=0, jobs=None, out=None, {WALK}",
    ),
    "patch": (
        "player, board='3x3'",
        "seat=None, goal='never-lose', seed=0, jobs=None, out=None, time_limit=None, "
        "memory_limit=None, move_timeout=10.0, book=None",
    ),
    "export": (
        "player, board='3x3', to=None, out=None",
        "goal='never-lose', jobs=None, time_limit=30.0, move_timeout=10.0",
    ),
    "odds": ("x, o, board=None", WALK),
    "solve": (
        "position=None, board=None",
        f"{START}, time_limit=60.0, detail=None, memory_limit=None",
    ),
    "sprt": ("pairs, elo0=0, elo1=10, alpha=0.05, beta=0.05", ""),
    "tunable": ("default, low, high, log=False", ""),
    "ratings": ("games, anchor=None", ""),
    "moves": ("games, values=False", ""),
    "replay": ("run, game", ""),
    "load": ("run, *more", ""),
    "report": ("run, *more", "out=None"),
    "openings": ("board='3x3', count=100", "plies=None, seed=0, jobs=None, out=None"),
    "player": ("spec", ""),
    "Game": ("board", ""),
    "Position": ("game, cells", ""),
    **dict.fromkeys(("standings", "crosstable", "pairings", "blunders", "roster"), ("games", "")),
    **dict.fromkeys(("strategy", "line_utility", "board_utility"), ("function", "")),
}

PLAY = "--board -b --move-timeout --book"
FROM = "--moves --first"
STORE = "--seed --jobs --out --time-limit --cluster --openings --memory-limit --json"
STORE += " --moves --opening-file"
FLAGS = {
    "run": f"{PLAY} {STORE} --player -p --games --gauntlet",
    "tune": f"{PLAY} {STORE} --player -p --goal --seat --against --games --trials --sampler",
    "learn": "--board -b --player -p --games --seed --jobs --out --time-limit --move-timeout "
    "--json",
    "ablate": "--board -b --games --openings --seed --jobs --move-timeout --memory-limit --cluster "
    "--json",
    "compare": f"{PLAY} {STORE} --elo0 --elo1 --alpha --beta --max-pairs",
    "verify": f"{PLAY} {FROM} --seat --goal --position --seed --jobs --time-limit --memory-limit "
    "--out --json",
    "patch": f"{PLAY} --seat --goal --seed --jobs --time-limit --memory-limit --out --json",
    "export": "--board -b --to --out --goal --jobs --time-limit --move-timeout --json",
    "odds": f"{PLAY} {FROM} --position --time-limit --memory-limit --json",
    "solve": f"{FROM} --board -b --time-limit --detail --memory-limit --json",
    "play": f"{PLAY} --seat --plain --seed --memory-limit",
    "openings": "--board -b --count --plies --out --seed --jobs --json",
    "report": "--out --json",
    "replay": "--json",
    "list": "--move-timeout --json",
    "init": "",
    "demo": "--seed --jobs --out",
}


def test_the_public_names():
    assert set(arena.__all__) == {*SIGNATURES, "ArenaError", "Player"}
    assert issubclass(arena.ArenaError, Exception)
    assert isinstance(arena.player("medium"), arena.Player)


@pytest.mark.parametrize("name", SIGNATURES)
def test_the_signatures(name):
    written = {True: [], False: []}
    for p in inspect.signature(getattr(arena, name)).parameters.values():
        written[p.kind == p.KEYWORD_ONLY].append(str(p.replace(annotation=p.empty)))
    positional, keywords = SIGNATURES[name]
    assert ", ".join(written[False]) == positional
    assert set(written[True]) == set(keywords.split(", ")) - {""}


def test_the_commands_and_their_flags():
    commands = typer.main.get_command(app).commands
    flags = {
        name: {flag for p in command.params for flag in p.opts if flag.startswith("-")}
        for name, command in commands.items()
    }
    assert flags == {name: set(words.split()) for name, words in FLAGS.items()}


def test_the_columns_and_attributes():
    games = arena.run(["random", "minimax(depth=1)"], games=5)
    record = "games wins draws losses score"
    by_seat = " ".join(f"{name}_{seat}" for name in record.split() for seat in "xo")
    position = arena.Game("3x3").position()
    promised = [
        (games, "game board x o winner reason detail plies moves opening pair"),
        (games, "x_nodes o_nodes x_seconds o_seconds"),
        (arena.standings(games), f"board player {record} {by_seat} faults"),
        (arena.standings(games), "nodes_per_move seconds_per_move"),
        (arena.ratings(games), "board player elo low high advantage group"),
        (arena.blunders(games), "game board player ply position played safe kind"),
        (arena.roster(games), "player spec depth utility"),
        (position, "game cells ply to_move moves wins blocks winner play to_numpy move_order"),
        (position.game, "shape k lines position cell"),
        (arena.player("first").analyse(position), "values nodes seconds"),
        (arena.solve(position), "value plies best fastest moves complete"),
        (arena.verify("first"), "verdict positions seat moves blunder fault call players"),
        (arena.patch("first"), "out verdict player holes mistakes notes"),
        (arena.export("medium", to="json"), "path language kind verdicts tested notes"),
        (arena.verify("first").blunder, "ply played safe"),
        (arena.odds("first", "first"), "x o draw"),
        (arena.compare("rules", "first"), "verdict pairs llr elo"),
        (arena.tune(), "out goal verdict player trials weights wins gains head_to_head study"),
        (arena.tune(), "ablation needed paste holes"),
        (arena.ablate("minimax(depth=1)", games=2), "weight value elo_lost low high"),
    ]
    for thing, names in promised:
        assert [name for name in names.split() if not hasattr(thing, name)] == []
    assert arena.crosstable(games).index.names == ["board", "player"]


def test_the_golden_games_of_seed_7():
    players = ["random", "rules", "minimax(depth=2)", "mcts(simulations=50)"]
    games = arena.run(players, ["3x3", "3x3x3"], games=1, seed=7, openings=1)
    assert games.moves[[0, 1, 2, 5, 7, 11, 12, 17, 18, 23]].tolist() == [
        "8 4 7 6 3 2",
        "8 7 4 0 2 3 6",
        "6 4 7 8 2 0",
        "7 5 2 0 4 6 1",
        "0 4 2 1 7 6 3 8 5",
        "6 4 3 0 8 7 1 5 2",
        "16 13 6 26 3 0",
        "13 18 26 10 6 11 3 17 23",
        "2 13 24 22 4 6 20 11 15 8 18 7",
        "11 13 9 10 15 16",
    ]
