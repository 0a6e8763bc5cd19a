import csv
import io
import re

import pytest

from arena.analysis.summary import summarise
from arena.cli.terminal.tables import print_summary
from arena.display.terminal import print_table
from arena.reports.figures import percent
from arena.reports.tournament import standings_csv
from tests.analysis.made_up import HOSTILE, LONG, forfeited, results, simulated, stored, varied


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)


def printed(games, capsys):
    print_summary(summarise([games]))
    return capsys.readouterr().out


def test_the_standings_split_by_seat(capsys):
    games = results(
        ("a", "b", "X", 7), ("a", "b", "draw", 3), ("b", "a", "X", 1), ("b", "a", "O", 9)
    )
    text = printed(varied(stored(games)), capsys)
    assert "3x3: 20 games. X won 40.0%, O won 45.0%, 15.0% drawn." in text
    assert re.search(r"^1 a +\+\d+ +-\d+/\+\d+ +87.5% +7 +3 +0 +9 +0 +1$", text, re.MULTILINE)
    assert "a is stronger than b" in text


def test_thirty_players_fit_in_80_columns_with_their_names_whole(capsys):
    names = [LONG, "五目並べ", *(f"minimax(depth={n}, utility=outcome)" for n in range(28))]
    text = printed(simulated({name: 20 * n for n, name in enumerate(names)}, 50), capsys)
    assert max(map(len, text.splitlines())) <= 80
    assert all(re.search(rf"^ ?\d+ {re.escape(name)}", text, re.MULTILINE) for name in names)
    assert len(re.findall(r"±\d+ +[\d.]+%( +\d+){6}$", text, re.MULTILINE)) == 30
    assert "\x1b" not in text


def test_names_and_details_stay_text(capsys):
    games = simulated(dict.fromkeys([*HOSTILE, ":smile:", "a\x1b[2J\nb"], 0), 5)
    text = printed(forfeited(games, "[bold]", "error", "[/red] \x07"), capsys)
    assert all(name in text for name in [*HOSTILE, ":smile:", r"a\x1b[2J\nb"])
    assert r"Forfeit: [bold], 40 games, error. In game 0: [/red] \x07" in text


def test_no_games(capsys):
    print_summary(summarise([]))
    assert capsys.readouterr().out == "No games have been played.\n"
    assert standings_csv(summarise([])).startswith("board,player,games")


def test_a_spreadsheet_runs_no_name():
    summary = summarise([simulated(dict.fromkeys([*HOSTILE, "@a", "-b", "+c", LONG], 0), 2)])
    names = {row["player"] for row in csv.DictReader(io.StringIO(standings_csv(summary)))}
    assert names == {*HOSTILE[:2], "'=1+1", "'@a", "'-b", "'+c", LONG}
    assert "=1+1" in summary.standings["player"].tolist()


def test_a_general_table_keeps_text_and_wraps(capsys):
    print_table("[i]Steps", ["[b]name", "n"], [("[bold]", 1), ("word " * 30, 200)])
    text = capsys.readouterr().out
    assert all(words in text for words in ("[i]Steps", "[b]name", "[bold]"))
    assert text.count("word") == 30
    assert max(map(len, text.splitlines())) <= 80


def test_a_rare_result_is_not_rounded_away():
    assert [percent(p) for p in (0, 1e-6, 1 - 1e-6, 1)] == ["0.0%", "<0.1%", ">99.9%", "100.0%"]
