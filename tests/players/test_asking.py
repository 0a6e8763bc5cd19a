from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

import arena

GIVING_UP = """
import signal, arena
def give_up(*details):
    raise TimeoutError
signal.signal(signal.SIGALRM, give_up)
player, start = arena.player("minimax(depth=9)"), arena.Game("4x4x4").position().play(1)
arena.player("minimax(depth=1)").choices(start)
for _ in range(30):
    try:
        # Late enough to fall in the wait. Thread.start turns an exception into a KeyError.
        signal.setitimer(signal.ITIMER_REAL, 0.15)
        player.choices(start)
    except TimeoutError:
        print("gave up")
"""


def test_any_exception_may_end_the_wait_for_a_search(python):
    process = python("-c", GIVING_UP)
    assert (process.returncode, process.stdout.count("gave up")) == (0, 30), process.stderr


def test_a_utility_follows_the_data_that_it_reads():
    settings, pull = SimpleNamespace(sign=1), 1

    @arena.line_utility
    def liking(mine, theirs):
        return settings.sign * mine

    @arena.board_utility
    def pulling(cells, lines):
        return pull * cells[4]

    start = arena.Game("3x3").position()
    players = [arena.player(f"minimax(1, {utility.name})") for utility in (liking, pulling)]
    assert [player.choices(start) for player in players] == [[4], [4]]
    settings.sign = pull = -1
    assert [player.choices(start) for player in players] == [[1, 3, 5, 7], [0, 1, 2, 3, 5, 6, 7, 8]]


def test_a_run_is_refused_once_the_data_of_its_function_has_changed():
    settings = SimpleNamespace(index=0)
    bot = arena.strategy(lambda pos: pos.moves[settings.index])
    arena.run([bot, "random"], games=2, out="run")
    settings.index = -1
    with pytest.raises(arena.ArenaError, match="has changed"):
        arena.run([bot, "random"], games=2, out="run")


def test_a_spec_never_gives_another_player_back(write):
    source = "@strategy\ndef rules(pos): return pos.moves\n@strategy\ndef bot(pos): return {}"
    write("strategies/a.py", source.format(0))
    write("strategies/b.py", source.format(1))
    for spec in ("strategies/a.py:rules", "strategies/a.py:bot", "strategies/b.py:bot"):
        player = arena.player(spec)
        assert arena.player(str(player)) == player != arena.player("arena.rules")

    @arena.strategy
    def medium(pos):
        return pos.moves

    assert arena.player(str(arena.player(medium))) == arena.player(medium)


@pytest.mark.parametrize(
    "call",
    [
        lambda: arena.load(None),
        lambda: arena.run(["win", "block"], out=True),
        lambda: arena.verify("win", book=True),
        lambda: arena.tune(goal="score", against=[]),
    ],
)
def test_a_wrong_kind_of_argument_is_bad_input(call):
    with pytest.raises(arena.ArenaError):
        call()


def test_solve_takes_a_position_or_a_board():
    assert arena.solve("X...O...X").best == [1, 3, 5, 7]
    assert arena.solve(arena.Game("3x4")).plies == arena.solve(board="3x4").plies == 7
    game, cells = arena.Game("3x4"), "X..........."
    for arguments in (("3x4", cells), (cells, "3x4"), (game, game.position(cells))):
        assert arena.solve(*arguments).value == "loss"


def test_a_decorated_function_takes_its_inputs_by_name():
    @arena.line_utility
    def lead(own, other, *, fear=arena.tunable(2, 0, 9)):
        return own - fear * other

    assert lead(5, 1) == lead(5, other=1) == lead(own=5, other=1) == 3
    assert lead(own=5, other=1, fear=4) == 1


def test_prints_go_to_standard_error_in_this_process_too(write, capsys):
    write("bot.py", "print('loading')\n@strategy\ndef bot(pos):\n    print('asked'); return 0")
    assert arena.player("bot.py").choices(arena.Game("3x3").position()) == [0]
    assert capsys.readouterr()[:2] == ("", "loading\nasked\n")
    with ThreadPoolExecutor(4) as threads:
        threads.map(arena.player("bot.py").choices, [arena.Game("3x3").position()] * 100)
    print("mine")
    assert capsys.readouterr().out == "mine\n"
