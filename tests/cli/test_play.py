import asyncio
import re

import pytest

import arena
from arena.cli.play.match import open_match
from arena.cli.play.screen import PlayScreen


def test_the_prompt_asks_again_after_a_bad_move(cli):
    typed = "zz\n0 1\n99\nB2\na1\nhint\nhistory\nundo\nundo\nb2\n2\na3\nb1\nrematch\n"
    result = cli("play", "first", input=typed)
    assert result.exit_code == 0
    expected = [
        "'zz' is not a cell",
        "'0 1' is not a cell",
        "at most 8",
        "a1 is taken",
        "draw",
        "1. X b2  2. O a1",
    ]
    expected += ["no move of yours", "You win.", "the game is over", "Your move, as O."]
    places = [result.stdout.index(text) for text in expected]
    assert places == sorted(places)


@pytest.mark.slow
def test_where_nothing_can_be_solved_the_hint_is_the_bots_own_values(cli):
    said = cli("play", "minimax(depth=1)", "-b", "15x15k5", input="hint\n").stdout
    best = max(arena.player("minimax(1)").analyse(arena.Game("15x15k5").position()).values.values())
    assert re.search(rf"the bot's own:\s+value\s+moves\s+{best}\s", said)


def test_the_book_serves_a_second_session(cli):
    words = "play", "minimax(depth=4)", "--seat", "o", "--book", "book.db"
    assert "0 hits" in cli(*words, input="").stderr and "1 hits" in cli(*words, input="").stderr


def on_screen(spec, board, session):
    async def run():
        with open_match(spec, board, "X", 0) as match:
            screen = PlayScreen(match)
            async with screen.run_test(size=(80, 24)) as pilot:

                async def do(*inputs):
                    for what in inputs:
                        await (pilot.click(what) if what.startswith("#") else pilot.press(what))
                        await screen.workers.wait_for_complete()
                        await pilot.pause()

                await session(match, do, lambda name: str(screen.query_one(name).render()))

    asyncio.run(run())


def test_mouse_keys_hint_undo_and_rematch():
    async def session(match, do, text):
        await do("#cell-4")
        assert match.moves == [4, 0] and text("#cell-0") == "O" and "2. O a1" in text("#history")
        await do("#cell-0")
        assert "a1 is taken" in text("#message")
        await do("right", "right", "enter", "h")
        assert match.moves == [4, 0, 2, 1] and text("#cell-6") == "W1"
        await do("#cell-6")
        assert text("#status") == "You win."
        await do("u")
        assert match.moves == [4, 0, 2, 1]
        await do("r")
        assert (match.seat, match.moves) == ("O", [0])

    on_screen("first", "3x3", session)


def test_every_layer_of_a_cube_can_be_reached_at_80_columns():
    async def session(match, do, text):
        await do("#cell-63", "tab", "space")
        assert match.moves == [63, 0, 15, 1]

    on_screen("first", "4x4x4", session)


def test_with_gravity_a_person_picks_a_column(cli):
    said = cli("play", "first", "-b", "6x9k4g", input="4\nh\n0\nb1\nhistory\n").stdout
    expected = ["a column's letter", "at least 1", "b1 would float", "1. X d6  2. O d5  3. X h6"]
    assert all(text in said for text in expected)
    said = cli("play", "first", "-b", "score4", input="b2\n3,1\nhistory\n").stdout
    assert "1. X 4b2  2. O 3b2  3. X 4a3" in said

    async def session(match, do, text):
        await do("#cell-1", "4", "left", "enter")
        assert match.moves == [13, 9, 15, 5, 14, 1]
        await do("#cell-13", "5", "h")
        assert len(match.moves) == 6 and (text("#cell-12"), text("#cell-0")) == ("W1", "·")

    on_screen("first", "4x4g", session)
