"""Whatever is typed gives a result or an ArenaError, and none of it is ever executed."""

import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from hypothesis import example, given, settings, strategies as st

import arena
from arena.cli.config import read_config
from arena.specs.built_ins import BUILT_INS
from arena.specs.resolve import Resolver

KEYS = "boards players player games seed jobs time_limit out json ranges gauntlet".split()  # noqa: SIM905
CODE = ["__import__('os').mkdir('ran')", "open('ran', 'w')", "program('touch ran')", "$(touch ran)"]


def soup(*words):
    """Text that is mostly made of a language's own words, so that it gets past the first one."""
    pieces = st.sampled_from(words)
    return st.lists(pieces | pieces | pieces | st.text(max_size=2), max_size=12).map("".join)


@contextmanager
def executing_nothing():
    """A result or an ArenaError, with no user's text run as Python."""
    ran, tracer = [], sys.getprofile()

    def watch(frame, event, argument):
        if frame.f_code.co_filename == "<string>" and frame.f_code.co_name == "<module>":
            ran.append(frame.f_code.co_names)

    sys.setprofile(watch)
    try:
        with suppress(arena.ArenaError):
            yield
    finally:
        sys.setprofile(tracer)
    assert not ran
    assert not Path("ran").exists()


def call(name, arguments):
    return f"{name}({', '.join(arguments)})"


NAMES = st.sampled_from([*BUILT_INS, "tunable", "nobody", "'a.py:b'", "'a.toml'", "'\0.py'"])
LITERALS = ["2", "0", "-1", "1.5", "1e999", "9" * 30, "true", "None", "''", "'{w}'", *CODE]
KEYWORDS = ["", "", *(f"{key}=" for key in "depth utility mine plies x o w cwd log".split())]  # noqa: SIM905
SPECS = st.recursive(
    NAMES | st.sampled_from(LITERALS),
    lambda inner: st.one_of(
        st.builds(
            call,
            NAMES,
            st.lists(st.builds(str.__add__, st.sampled_from(KEYWORDS), inner), max_size=3),
        ),
        st.builds("{} + {}".format, inner, inner),
        st.builds("[{}, {}]".format, inner, inner),
        st.builds("{{{}, {}}}".format, inner, inner),
    ),
    max_leaves=6,
)
VALUES = st.recursive(
    st.sampled_from(["1", "-1", "1.0", "nan", "true", "1979-05-27", "0x" + "f" * 4000, "'1,000'"])
    | st.sampled_from(["3x3", "medium", "~nobody/a", "\\u0000", *CODE]).map('"{}"'.format),
    lambda inner: inner.map("[{}]".format) | inner.map("{{a = {}}}".format),
    max_leaves=3,
)
LINES = st.builds("{} = {}".format, st.sampled_from(KEYS), VALUES)


@pytest.mark.slow
@given(soup("3", "4", "15", "0", "x", "×", " X ", "k", "k=", "٣", "²", *CODE))
@example("9" * 5000 + "x3")
@example("4 X 4, k=3")
def test_any_board(text):
    with executing_nothing():
        game = arena.Game(text)
        assert arena.Game(game.name) == game
        assert game.size <= 512 and game.lines


@given(soup(*CODE, "X", "O", "...") | st.text("XOxo..-_", min_size=9, max_size=9))
def test_any_position(text):
    with executing_nothing():
        position = arena.Game("3x3").position(text)
        assert position.game.position(position.cells) == position
        assert position.cells.count("X") - position.cells.count("O") in (0, 1)


@settings(max_examples=600)
@given(SPECS | soup(*"()[]{},=+'\"“”", "minimax", "depth", "2", ".py", *CODE))
def test_any_spec(text):
    with executing_nothing():
        players = Resolver.of().players(text)
        assert 0 < len(players) <= 256
        assert all(isinstance(player, arena.Player) for player in players)


@settings(max_examples=400)
@given(
    st.lists(LINES | soup("[players]", "=", "“", '"', "games"), max_size=3).map("\n".join),
    st.sampled_from(["utf-8", "utf-16"]),
    st.just(b"") | st.binary(max_size=2),
)
def test_any_config(text, encoding, tail):
    Path("run.toml").write_bytes(text.encode(encoding) + tail)
    with executing_nothing():
        assert read_config(Path("run.toml"), KEYS).keys() <= set(KEYS)


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("WIN+Block + CENTER", "win + block + centre"),
        ("MiniMax( Depth = 2 , prune=false, )", "minimax(depth=2, prune=False)"),
        ("minimax(2, OUTCOME)", "minimax(depth=2, utility=outcome)"),
        ("program(“java Bot”)", "program('java Bot')"),
        ("medium\u00a0+\n first", "win + block + first"),
        ("minimax(utility=lines(mine=[−1, 1_000]))", "minimax(utility=lines(mine=[-1, 1000]))"),
    ],
)
def test_a_spec_as_people_type_it(typed, clean):
    assert arena.player(typed) == arena.player(clean)


@pytest.mark.parametrize("typed", ["4X4", "4×4", " 4 x 4 ", "4*4", "4x4k4", "４x４"])
def test_a_board_as_people_type_it(typed):
    assert arena.Game(typed).name == "4x4"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["solve", "-b", "3"], "a board has 2 to 4 sides"),
        (["solve", "-b", "three"], "write its sides, as in 3x3"),
        (["solve", "-b", "99x99"], "9,801 cells: use 2 to 512"),
        (["solve", "-b", "3x3k4"], "no longer than the longest side"),
        (["solve", "X0......."], "write the letter O, not a zero"),
        (["solve", "XX......."], "the sides alternate"),
        (["solve", "XO"], "has 2 cells, but 3x3 has 9"),
        (["verify", "meduim"], "did you mean medium?"),
        (["verify", "minimax(dept=2)"], "did you mean depth?"),
        (["verify", "minimax(depth=2"], "it ends: expected a comma or )"),
        (["verify", "minimax(depth=0)"], "depth must be at least 1"),
        (["verify", "lines"], "try minimax(depth=2, utility=lines)"),
        (["verify", "minimax(utility=lines(mine=[1]))"], "k=3 needs 2"),
        (["verify", "win, block"], "give each player by itself"),
        (["verify", "win + bots/a.py:bot"], 'put a path in "quotes"'),
        (["verify", "bots/a.py"], "cannot read bots/a.py"),
        (["verify", "program('no-such-program')"], "cannot run no-such-program"),
        (["verify", "win + " * 2000 + "win"], "over the limit of 10,000"),
        (["verify", "win+" * 1000 + "win"], "1,000 steps, and no more"),
        (["verify", "early(" * 500], "nest brackets 20 deep"),
        (["run", "-p", " + ".join(["mcts({1, 2})"] * 100)], "over the limit of 256 players"),
    ],
)
def test_a_mistake_gets_one_message(words, message, cli):
    result = cli(*words)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert result.stderr.count("\n") == 1 and len(result.stderr) < 300
