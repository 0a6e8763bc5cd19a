"""Exported files, compiled and run by these tests themselves."""

import json
import runpy
import shutil
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import pandas as pd
import pytest

import arena
from arena.errors import RunFailed
from arena.exporting import export as exporting
from arena.players.engines import Engines
from arena.players.player import quote
from tests import naive
from tests.naive_patterns import random_weights, written

# The file, what builds it, and what runs it.
TOOLS = {
    "python": ("bot.py", [], [sys.executable, "bot.py"]),
    "javascript": ("bot.js", [], ["node", "bot.js"]),
    "csharp": (
        "Bot.cs",
        ["mcs", "-warnaserror", "-define:ARENA_MAIN", "Bot.cs"],
        ["mono", "Bot.exe"],
    ),
    "java": ("Bot.java", ["javac", "-Xlint", "-Werror", "Bot.java"], ["java", "-cp", ".", "Bot"]),
}
LANGUAGES = [
    pytest.param(name, marks=pytest.mark.skipif(not shutil.which((build or run)[0]), reason=name))
    for name, (_, build, run) in TOOLS.items()
]
SWAP = str.maketrans("XO", "OX")
LARGE = "mine=[999999999998, -999999999999, 1000000000000], theirs=[3, 999999999999, 999999999997]"
# As X it searches, and as O it searches in another way or looks a move up.
ON_3X3 = (
    "seats(x=win + block + minimax(depth=3, utility=forks(mine=[7, 2], theirs=[1, 19], danger=5)),"
    " o=mix(minimax(depth=4, hurry=False, utility=odd), block + focus + first))"
)
ON_LARGER = (
    f"seats(x=minimax(depth=3, utility=lines({LARGE})),"
    f" o=block + minimax(depth=2, utility=forks({LARGE}, danger=999999999999)))"
)


@pytest.fixture
def untested(monkeypatch):
    """For the tests that run the file themselves."""
    monkeypatch.setattr(exporting._Job, "test", lambda *arguments: None)


def built(spec, board, language, **options):
    file, build, run = TOOLS[language]
    arena.export(spec, board, language, file, **options)
    if build:
        subprocess.run(build, check=True)
    return run


def assert_same_moves(run, player, board, positions):
    lines = [
        f"{arena.Game(board).name} {each}"
        for p in positions
        for each in (p.cells, f"{p.cells} {p.to_move}", f"{p.cells} {p.to_move}".translate(SWAP))
    ]
    said = subprocess.run(run, input="\n".join(lines), capture_output=True, text=True, check=True)
    with Engines().open(arena.Game(board), [arena.player(player)]) as engine:
        meant = [" ".join(map(str, engine.choose(position))) for position in positions]
    assert said.stdout.splitlines() == [moves for moves in meant for _ in range(3)]


@cache
def open_3x3():
    found, level = [], {arena.Game("3x3").position()}
    while level := {position for position in level if not position.winner}:
        found += level
        level = {position.play(cell) for position in level for cell in position.moves}
    assert len(found) == 4520
    return found


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_open_3x3_position_for_both_marks_and_either_starter(language, write, untested):
    write("strategies/odd.py", "@line_utility\ndef odd(a, b): return (a * 7 + b * 3) % 5 - 1.5 * b")
    assert_same_moves(built(ON_3X3, "3x3", language), ON_3X3, "3x3", open_3x3())


@pytest.mark.slow
@pytest.mark.parametrize("board", ["4x5", "5x5k4", "4x4x4"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_seeded_positions_with_large_weights(language, board, untested):
    twin = naive.board(board)
    positions = [twin.game.position(twin.random_position(seed, seed % 19)) for seed in range(76)]
    run = built(ON_LARGER, board, language, time_limit=1)
    assert_same_moves(run, ON_LARGER, board, [p for p in positions if not p.winner])


WITH_GRAVITY = (
    "seats(x=win + block + minimax(depth=3, utility=parity(my_threats=70, their_threats=900)),"
    " o=mix(minimax(depth=2, utility=forks), minimax(depth=2, utility=parity) + first))"
)


@pytest.mark.slow
@pytest.mark.parametrize("board", ["connect4", "score4"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_seeded_positions_with_gravity(language, board, untested):
    twin = naive.board(board)
    positions = [twin.game.position(twin.quiet_position(seed, 42 - seed)) for seed in range(40)]
    positions += [twin.game.position(twin.random_position(seed, seed)) for seed in range(30)]
    assert_same_moves(
        built(WITH_GRAVITY, board, language, time_limit=1), WITH_GRAVITY, board, positions
    )


@pytest.mark.slow
@pytest.mark.parametrize("board", ["connect4", "4x4x4", "9x9k5"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_patterns_and_quiescence(language, board, untested):
    twin, depth = naive.board(board), 4 if board == "connect4" else 2
    learned = written(random_weights(twin.game, most=20, is_symmetric=False))
    spec = (
        f"seats(x=minimax({depth}, {learned} + squares, quiescence=True), o=mix(minimax(1, "
        f"{learned}), minimax({depth}, forks, quiescence=True, hurry=False) + first))"
    )
    cells = [twin.quiet_position(seed, twin.game.size - 4 - 3 * seed) for seed in range(12)]
    cells += [twin.random_position(seed, 3 * seed) for seed in range(14)]
    run = built(spec, board, language, time_limit=0.1)
    assert_same_moves(run, spec, board, [*map(twin.game.position, cells)])


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_deep_searches_meet_positions_again(language, untested):
    twin, spec = (
        naive.board("4x4"),
        "seats(x=minimax(6, lines + squares), o=minimax(7, hurry=False))",
    )
    positions = [twin.game.position(twin.quiet_position(seed, 7 + seed % 5)) for seed in range(30)]
    assert_same_moves(built(spec, "4x4", language, time_limit=0.1), spec, "4x4", positions)


def test_json_with_patterns_has_a_format_of_its_own():
    weights = random_weights(arena.Game("connect4"))
    spec = f"minimax(2, {written(weights)}, quiescence=True)"
    arena.export(spec, "connect4", out="bot.json", time_limit=0.2)
    content = json.loads(Path("bot.json").read_text())
    [[search]] = [branch["steps"] for branch in content["seats"]["X"]]
    assert (content["format"], search["minimax"]["quiescence"]) == (5, True)
    assert search["minimax"]["patterns"]["cells"] == weights.tables["cells"].tolist()


BY_RULES = "seats(x=rules, o=mix(block_fork + opposite_corner, fork + alphabeta(depth=2)))"


@pytest.mark.slow
@pytest.mark.parametrize("board", ["3x3", "3x4x4k3", "4x5g"])
@pytest.mark.parametrize("language", LANGUAGES)
def test_the_rules_and_alphabeta_are_code(language, board, untested):
    twin = naive.board(board)
    positions = [twin.game.position(twin.quiet_position(seed, seed % 9)) for seed in range(150)]
    run = built(BY_RULES, board, language, time_limit=1)
    assert "TABLE" not in Path(TOOLS[language][0]).read_text().upper().replace("TABLES", "")
    assert_same_moves(run, BY_RULES, board, positions)


@pytest.mark.parametrize(
    ("spec", "language", "why"),
    [
        ("minimax(2, own)", "java", "its utility own goes along only with --to python"),
        ("minimax(2, classy)", "python", "cannot leave its file, as it uses the class Tally"),
        ("threats + first", "python", "the step threats cannot be written as code"),
        ("minimax(nodes=99)", "python", "on a budget"),
    ],
)
def test_what_cannot_be_exported_is_refused_in_a_sentence(spec, language, why, write):
    source = "class Tally: total = 1\n@board_utility\ndef own(cells, lines): return cells[3]\n"
    write("strategies/u.py", source + "@board_utility\ndef classy(c, lines): return Tally.total")
    with pytest.raises(arena.ArenaError, match=f"{why}.*on 6x7k4g would be too large$") as refused:
        arena.export(spec, "connect4", language)
    assert ". " not in str(refused.value)


@pytest.mark.slow
def test_a_table_with_gravity():
    result = arena.export("perfect + first", "4x4g", "python")
    assert (result.kind, result.verdicts) == ("table", {"X": "proved", "O": "proved"})
    assert arena.verify("bot.py", "4x4g", seat="O").verdict == "proved"


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_the_file_that_ships_is_proved_again(language, untested, no_extra_rounds):
    cases = ("minimax(depth=6)", "3x3", None), ("minimax(depth=2) + first", "4x4", "a1 b2 d4 c3")
    for spec, board, moves in cases:
        program = f"program({quote(' '.join(built(spec, board, language)))})"
        start = arena.Game(board).position(moves=moves)
        assert arena.verify(program, position=start).verdict == "proved"


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_large_table_with_a_name_that_stays_text(language, write):
    name = 'é */ \\u000a """ </script>\u2028\x85\r\nthrow 1; \\'
    write("strategies/mine.py", "@strategy\ndef mine(pos, name): return pos.wins or pos.blocks")
    result = arena.export(f"mine(name={quote(name)}) + centre + first", "4x4", language)
    text = result.path.read_bytes().decode("ascii")
    assert (result.kind, result.tested) == ("table", 10_000) and len(text) > 2**17
    header = [line for line in text.splitlines() if "throw 1" in line or "*/ \\" in line]
    assert header and all(line.startswith(("#", "//")) for line in header)
    assert "</script" not in text and "only the positions of games that it plays" in text


def test_the_header_says_what_was_proved_and_no_more():
    result = arena.export("minimax(depth=3)", out="bot.py")
    assert result.verdicts == {"X": "proved", "O": "refuted"} and result.tested == 4520
    header = Path("bot.py").read_text()
    assert "# Moving first, it never loses: proved" in header
    assert "# Moving second, it can be beaten, as in b1 b2 a2 c3 a1 c1 a3." in header
    arena.export("medium", out="bot.py")
    assert "proved" not in Path("bot.py").read_text()
    arena.export("minimax(depth=4)", "3x3x3", out="bot.json", goal="win", time_limit=1)
    assert "Moving first, it always wins: proved" in Path("bot.json").read_text()


def test_a_walk_that_is_cut_short_proves_nothing(time_runs_out_in):
    time_runs_out_in("arena.proofs.verify.examine_all")
    result = arena.export("minimax(depth=6)", out="bot.json")
    assert set(result.verdicts.values()) == {"unknown"}
    assert "proved" not in result.path.read_text()


def test_move_draws_as_the_arena_would():
    arena.export("mix(win + block + centre, mix(first, random, p=0.5), p=0.6)", out="bot.py")
    bot = runpy.run_path("bot.py")
    bot["random"].seed(1)
    drawn = Counter(bot["move"](".........", "O") for _ in range(9000))
    expected = [9000 * ({0: 0.2, 4: 0.6}.get(cell, 0) + 0.2 / 9) for cell in range(9)]
    assert all(abs(drawn[cell] - mean) < 4 * mean**0.5 for cell, mean in enumerate(expected))
    assert bot["choices"]("XXXOO....", "O") == []
    with pytest.raises(ValueError, match="expected 9"):
        bot["choices"]("XO", "X")


DRIVERS = {
    "javascript": (
        "Main.mjs",
        'import { move } from "./bot.mjs";'
        'for (let n = 0; n < 4000; n++) console.log(move("....O....", "X"));',
        [["node", "Main.mjs"]],
    ),
    "csharp": (
        "Game.cs",
        "class Game { static void Main() { for (var n = 0; n < 4000; n++)"
        " System.Console.WriteLine(Bot.Move(\"....O....\", 'X')); } }",
        [["mcs", "-main:Game", "Game.cs", "Bot.cs"], ["mono", "Game.exe"]],
    ),
    "java": (
        "Game.java",
        "class Game { public static void main(String[] a) { for (int n = 0; n < 4000; n++)"
        " System.out.println(Bot.move(\"....O....\", 'X')); } }",
        [["javac", "Game.java", "Bot.java"], ["java", "-cp", ".", "Game"]],
    ),
}


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_a_game_can_call_move(language, write, untested):
    file, text, commands = DRIVERS[language]
    out = "bot.mjs" if language == "javascript" else None
    arena.export("mix(first, random, p=0.75)", to=language, out=out)
    write(file, text)
    said = [subprocess.run(command, capture_output=True, check=True) for command in commands]
    drawn = Counter(map(int, said[-1].stdout.split()))
    # These draws have no seed. The bounds are seven standard deviations wide.
    assert set(drawn) == {0, 1, 2, 3, 5, 6, 7, 8} and abs(drawn[0] - 3125) < 185


@pytest.mark.slow
@pytest.mark.parametrize("out", ["my-bot.java", "List.java", "int.java", "Move.cs", "easy.mjs"])
def test_any_file_name_will_do(out):
    if not all(map(shutil.which, ("javac", "mcs", "node"))):
        pytest.skip("a compiler is missing")
    assert arena.export("medium", "2x2", out=f"new/{out}").tested == 17


def test_json_has_a_table_where_one_fits_and_else_the_weights():
    seats = json.loads(arena.export("minimax(depth=2)", to="json").path.read_text())["seats"]
    assert seats["O"][0]["table"]["X...O...X"] == [1, 3, 5, 7]
    assert len(seats["X"][0]["table"]) + len(seats["O"][0]["table"]) == 4520
    found = json.loads(arena.export("win + minimax(2)", "4x4x4", "json").path.read_text())
    win, search = found["seats"]["X"][0]["steps"]
    assert (win, search["minimax"]["scores"][0]) == ("win", [0, -1, -10, -100])


def test_a_table_holds_every_outcome_of_a_draw_and_only_what_is_needed(write):
    write(
        "mine.py",
        """
        import random

        @strategy
        def bot(pos):
            assert pos.cells != "XX.OO...."  # it never begins with a1, and so never meets this
            return random.choice([4, 8]) if pos.ply == 0 else pos.moves[-1]
        """,
    )
    result = arena.export("mine.py:bot", out="bot.py")
    assert runpy.run_path("bot.py")["choices"](".........", "X") == [4, 8]
    assert 0 < result.tested < 4520


@pytest.mark.parametrize(
    ("spec", "board", "message"),
    [
        ("mcts", "3x3", "it is random, so no table"),
        ("minimax(seconds=0.1)", "3x3", "it goes by the clock"),
        ("threats", "4x4x4", "the step threats cannot be written as code, and a table"),
        ("focus", "4x4", "a table of its moves on 4x4 would be too large"),
        ("bots.py:lucky", "3x3", "it is random"),
        ("bots.py:counting", "3x3", "it keeps state"),
        ("bots.py:failing", "3x3", "it forfeits a game"),
    ],
)
def test_what_no_table_can_hold_is_refused(spec, board, message, write):
    write(
        "bots.py",
        """
        import itertools, random
        calls = itertools.count()

        @strategy
        def lucky(pos): return pos.moves[int(random.random() * len(pos.moves))]

        @strategy
        def counting(pos): return pos.moves[next(calls) % len(pos.moves)]

        @strategy
        def failing(pos): return 4
        """,
    )
    with pytest.raises(arena.ArenaError, match=f"cannot be exported: .*{message}"):
        arena.export(spec, board, "python")
    assert not Path("bot.py").exists()


def test_nothing_of_the_users_is_overwritten_and_bad_options_are_named(write, cli):
    mine = write("bot.py", "# a week's work").read_text()
    for words, message in {
        "--to python": "bot.py exists, and was not exported by arena",
        "--to rust": "choose from python, javascript, csharp, java, json",
        "--to java --out bot.js": "bot.js is no name for a Java file",
        "--to js --out .": "is a folder",
        "": "name a language",
    }.items():
        result = cli("export", "medium", *words.split())
        assert result.exit_code == 2 and message in result.stderr
    assert Path("bot.py").read_text() == mine


def test_a_file_that_would_play_otherwise_is_not_written(monkeypatch):
    source_of = exporting.source_of

    def with_a_wrong_sign(*arguments):
        return source_of(*arguments).replace("-score - self.gain(", "-score + self.gain(")

    monkeypatch.setattr(exporting, "source_of", with_a_wrong_sign)
    with pytest.raises(RunFailed, match="would choose"):
        arena.export("minimax(depth=1)", to="python")
    assert not Path("bot.py").exists()


def test_without_the_tools_it_says_that_nothing_was_run(monkeypatch, cli):
    monkeypatch.setenv("PATH", "")
    result = cli("export", "medium", "--to", "C#")
    assert result.exit_code == 0 and "not tested: mcs is not installed" in result.stdout


def test_tune_ends_with_an_export_command_that_works(cli):
    words = cli("tune", "--out", "study").stdout.splitlines()[-1].split()
    assert words[:3] == ["arena", "export", "study/best.toml"]
    assert "Moving second, it never loses" in cli(*words[1:]).stdout


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("node"), reason="Node is not installed")
def test_javascript_suits_a_page_and_a_package_of_modules(write, no_extra_rounds):
    for level in ("easy", "hard"):
        arena.export("medium + first", out=f"{level}.js")
    page = "+".join(f"fs.readFileSync('{level}.js')" for level in ("easy", "hard"))
    own = "const move = 1, SIZE = 2; [Easy, Hard].map((bot) => bot.move('XX.O.....', 'O')).join()"
    script = f'vm.runInNewContext({page} + "{own}")'
    assert subprocess.check_output(["node", "-p", script], text=True) == "2,2\n"
    write("game/package.json", '{"type": "module"}')
    assert arena.export("minimax(depth=6)", out="game/src/bot.js").tested
    assert arena.verify("program('node game/src/bot.js')", seat="O").verdict == "proved"


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_patched_player_is_its_table_and_then_its_search(language, untested):
    arena.patch("mix(minimax(depth=1), minimax(depth=2) + first)", "4x4g", out="mixed")
    arena.patch("minimax(depth=2)", "4x4g", out="plain")
    for folder in ("mixed", "plain"):
        run, game = built(f"{folder}/best.toml", "4x4g", language), arena.Game("4x4g")
        assert "EXCEPTIONS" in Path(TOOLS[language][0]).read_text().upper().split("SEARCH", 1)[1]
        twin, listed = naive.board("4x4g"), pd.read_csv(f"{folder}/holes.csv").position.tolist()
        mirrored = ["".join(cells[cell ^ 3] for cell in range(16)) for cells in listed]
        others = [twin.random_position(seed, seed % 14) for seed in range(60)]
        positions = map(game.position, [*listed, *mirrored, *others])
        assert_same_moves(run, f"{folder}/best.toml", "4x4g", list(positions))


def test_a_patched_player_as_json_on_a_large_board(write):
    write("rows.csv", f"position,move,mirrored\n{'.' * 35}X......,d,yes")
    arena.export("exceptions('rows.csv') + win", "connect4", out="bot.json", time_limit=1)
    content = json.loads(Path("bot.json").read_text())
    listed = {"." * 35 + "X......": [38], "." * 41 + "X": [38]}
    assert (content["format"], content["seats"]["O"][0]["steps"]) == (
        4,
        [{"exceptions": listed}, "win"],
    )
