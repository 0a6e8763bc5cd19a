import math
import re
import shutil

import numpy as np
import pandas as pd
import pytest

from arena.analysis.summary import summarise
from arena.exact.oracle import Cause, Loss
from arena.reports.charts import Axis
from arena.reports.pages import MAX_BYTES, tournament_report, tuning_report
from arena.tuning.goals import GOALS
from tests.analysis.made_up import HOSTILE, LONG, forfeited, results, simulated, stored, varied

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
REFUTATION = {
    "board": "3x3",
    "seat": "O",
    "moves": [0, 4, 8, 2, 6, 3, 7],
    "blunder": {"ply": 4, "played": 2, "safe": [1, 3, 5, 7]},
}


def tournament(*parts, why_lost=lambda sample: Loss(Cause.BLUNDER, 2), title="classic"):
    summary = summarise(parts)
    roster = pd.DataFrame({"player": summary.standings["player"].unique()}, dtype="str")
    roster["spec"] = roster["player"]
    roster["depth"] = roster["spec"].str.extract(r"depth=(\d+)").astype("Int64")
    roster["utility"] = roster["spec"].str.extract(r"utility=(\w+)")
    settings = {"boards": [board.name for board in summary.boards], "seed": 0, "gauntlet": None}
    return tournament_report(title, summary, roster, settings, {"3x3": "draw"}, why_lost)


def tuning(values, **result):
    rng = np.random.default_rng(0)
    trials = pd.DataFrame({"number": range(len(values)), "value": np.array(values, float)})
    trials["state"] = np.where(trials["value"].isna(), "PRUNED", "COMPLETE")
    trials["params_mine_1"] = np.round(10 ** rng.uniform(0, 3, len(values)))
    trials["params_fear"] = rng.uniform(-1, 3, len(values))
    usual = {
        "goal": "never-lose",
        "verdict": "refuted",
        "summary": ["No player found holds as O."],
        "player": LONG,
        "boards": ["3x3"],
        "seat": "O",
        "trials": len(values),
        "weights": {"mine_1": 31, "fear": 1.25},
        "defaults": {"mine_1": 1, "fear": 1.0},
        "positions": None,
        "refutation": None,
        "advice": [],
    }
    result = usual | result
    return tuning_report("tuning", result, trials, GOALS[result["goal"]].objective)


def searchers(board="3x3", draws=0.7):
    elo = {"random": 0, "medium": 250}
    for slope, utility in enumerate(["outcome", "lines"], 2):
        elo |= {f"minimax(depth={n}, utility={utility})": 60 * slope * n for n in (1, 2, 3)}
    return varied(simulated(elo, 30, advantage=90, draws=draws, board=board))


def has_only_numbers(html):
    return not re.search(r"\b(nan|inf|None)\b", html)


def test_a_tournament_has_every_part():
    html = tournament(forfeited(searchers(), "random", "illegal", "cell 4 is taken"))
    for words in ("Ratings", "Crosstable", "the game is a draw", "Score against depth"):
        assert words in html
    for words in ("Strength against cost", "cell 4 is taken", "forfeits (illegal)"):
        assert words in html
    assert has_only_numbers(html)


@pytest.mark.parametrize(
    "rows",
    [
        [],
        [("a", "b", "X", 1)],
        [("a", "b", "draw", 9), ("b", "a", "draw", 9)],
        [("a", "b", "X", 9), ("c", "d", "O", 9)],
    ],
)
def test_degenerate_tournaments(rows):
    html = tournament(stored(results(*rows))) if rows else tournament()
    assert f"{sum(row[3] for row in rows)} game" in html
    assert has_only_numbers(html)


def test_the_solver_is_asked_only_about_a_few_won_games():
    games, asked = searchers(), []
    boards = [games.assign(board=f"{rows}x3") for rows in range(3, 15)]
    html = tournament(*boards, why_lost=asked.append)
    assert 12 <= len(asked) <= html.count("<figure") == 24


@pytest.mark.parametrize(
    ("loss", "words", "is_marked"),
    [
        (Loss(Cause.START), "from the start", False),
        (Loss(Cause.OPENING, 2), "random opening", False),
        (Loss(Cause.LATEST, 2), "too hard", True),
        (Loss(Cause.MISSED_BLOCK, 2), "a missed block", True),
    ],
)
def test_a_game_without_a_blunder_says_why(loss, words, is_marked):
    html = tournament(searchers(), why_lost=lambda sample: loss)
    unmarked = tournament(searchers(), why_lost=lambda sample: None)
    assert html.count(words) > unmarked.count(words)
    assert (html.count("blunder") > unmarked.count("blunder")) == is_marked


def test_a_huge_run_stays_under_the_limit():
    games = simulated({f"{n}{'<' * 300}": n for n in range(256)}, 1)
    html = tournament(games, games.assign(board="4x3"))
    assert len(html.encode()) < MAX_BYTES
    assert "standings.csv has them all" in html


def test_a_proof_is_not_on_the_scale():
    html = tuning([-42, math.nan, -65, -10_000], verdict="proved", positions=12_345)
    assert "proved in trial 3" in html and "12,345 positions" in html
    assert "10,000" not in html and has_only_numbers(html)


@pytest.mark.parametrize("values", [[], [math.nan], [-10_000], [-40], np.linspace(0, -99, 20_000)])
def test_any_number_of_trials(values):
    html = tuning(values)
    assert "mine_1" in html and has_only_numbers(html)
    assert len(html.encode()) < MAX_BYTES / 4


@pytest.mark.parametrize(
    ("moves", "blunder", "words"),
    [
        ([4], {"ply": 2, "played": None, "safe": [0, 2, 6, 8]}, "O forfeits."),
        ([0, 3, 1, 4, 2], None, "X wins."),
        ([], None, "O is lost by force."),
    ],
)
def test_refutations_without_a_losing_move(moves, blunder, words):
    assert words in tuning([], refutation=REFUTATION | {"moves": moves, "blunder": blunder})


def test_gains():
    gain = {"default": 0.5, "tuned": 0.625, "gain": 0.125, "low": 0.1, "high": 0.15}
    gains = [{"opponent": "all", "held_out": False}, {"opponent": "rules", "held_out": True}]
    html = tuning([0.4, 0.6], goal="score", verdict="improved", gains=[g | gain for g in gains])
    assert html.count("+12.5") == 2 and html.count("held out") == 1


@pytest.mark.parametrize("values", [[0], [5, 5], [-3e9, 7e9], [0.501, 0.502], [1e-9, 1e-3]])
def test_an_axis_holds_its_values_and_its_ticks(values):
    for log in {False, min(values) > 0}:
        axis = Axis(values, log=log)
        places = [axis.across(value) for value in [*values, *dict(axis.ticks)]]
        assert 1 <= len(axis.ticks) <= 6
        assert all(0 <= float(place[:-1]) <= 100 for place in places)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("there is no Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a page on a phone. It may log nothing, and ask for nothing but itself."""
    page, file = browser.new_page(viewport={"width": 360, "height": 740}), tmp_path / "report.html"
    complaints, requests = [], []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda complaint: complaints.append(complaint))
    page.on("request", lambda request: requests.append(request.url))

    def visit(html):
        file.write_text(html, encoding="utf-8")
        page.goto(file.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        return page

    yield visit
    page.close()
    assert (complaints, requests) == ([], [file.as_uri()])


def marks(game):
    return "".join(game.locator(".layer i[data-ply]:not(.later)").all_text_contents())


def test_stepping_through_a_game(visit):
    game = visit(tournament(stored(results(("a", "b", "X", 3))))).locator(".game").first
    commentary = game.locator(".commentary")
    assert (marks(game), commentary.inner_text()) == ("XXXOO", "5. X plays c1. X wins.")
    assert game.locator(".winning").count() == 3

    for _ in range(3):
        game.get_by_label("Previous move").click()
    assert (marks(game), commentary.inner_text()) == ("XO", "2. O plays a2, the losing move.")
    assert game.locator(".layer .blunder.latest").inner_text() == "O"
    game.get_by_role("slider").press("Home")
    assert marks(game) == ""
    game.get_by_label("Next move").click()
    assert marks(game) == "X"
    game.get_by_role("button", name="b2").click()
    assert marks(game) == "XXOO"


def test_a_cube_is_drawn_in_layers_and_follows_dark_mode(visit):
    page = visit(tournament(searchers("3x3x3", draws=0)))
    layers = page.locator(".game").first.locator(".layer-name")
    assert layers.all_inner_texts() == ["layer 1", "layer 2", "layer 3"]

    def brightness(scheme):
        page.emulate_media(color_scheme=scheme)
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return max(map(int, re.findall(r"\d+", colour)))

    assert brightness("dark") < 50 < 200 < brightness("light")


def test_names_stay_text_in_the_page(visit):
    names = [*HOSTILE, '"><img src=x>', "{{ 7 * 7 }}", LONG]
    games = forfeited(simulated(dict.fromkeys(names, 0), 3), HOSTILE[0], "error", "</pre><script>")
    page = visit(tournament(games, title="</title><script>alert(2)</script>"))
    text = page.locator("main").inner_text()
    assert all(name in text for name in [*names, "</pre><script>", "</title>"])
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)


def test_a_refutation_shows_the_safe_moves_at_the_blunder(visit):
    page = visit(tuning([-41, -62, -45], refutation=REFUTATION, advice=[HOSTILE[0]]))
    assert page.locator(".deciding .safe").count() == 0
    page.locator(".moves .blunder").click()
    assert page.locator(".deciding .safe").count() == 4
    assert "Safe: b1, a2, c2, b3" in page.locator(".commentary").inner_text()
