"""The example notebook, progress and interrupts, in a real kernel."""

from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from jupyter_client.manager import run_kernel
from nbclient import NotebookClient

import arena
from tests.workers.waiting import PATIENCE

pytestmark = pytest.mark.slow

EXAMPLE = Path(__file__).parents[1] / "examples" / "notebook.ipynb"
STUCK = """
@arena.strategy
def stuck(pos):
    sum(range(10**15))

arena.run([stuck, "random"], move_timeout=600)
"""


def test_the_example_draws_each_result():
    notebook = NotebookClient(nbformat.read(EXAMPLE, 4), timeout=PATIENCE).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    verified, solved, tuned, compared, standings = (
        BeautifulSoup(output.data["text/html"], "html.parser")
        for output in outputs
        if output.output_type == "execute_result"
    )
    assert verified.text.startswith("refuted: my_bot") and len(verified("table")) == 7
    assert "O to move: draw" in solved.text and solved.table.text.count("X") == 1
    assert tuned.text.startswith("proved: ") and "mine" in tuned.text
    assert "stronger" in compared.text and compared.table
    assert "tuned" in standings.text


@pytest.mark.parametrize(
    "code",
    [
        "arena.run(['random', 'minimax'], '4x4x4')",
        "arena.solve(arena.Game('9x9k5').position(), time_limit=600)",
        "arena.tune('minimax(depth=4)', '4x4x4', goal='score')",
        STUCK,
    ],
)
def test_long_work_shows_progress_and_an_interrupt_stops_it(code):
    with run_kernel() as kernel:
        bars = []

        def interrupt_at_a_bar(message):
            if "\r" in message["content"].get("text", "") and not bars:
                bars.append(message)
                kernel.parent.interrupt_kernel()

        def run(text):
            reply = kernel.execute_interactive(
                text, output_hook=interrupt_at_a_bar, timeout=PATIENCE, stop_on_error=False
            )
            return reply["content"].get("ename")

        assert run(f"import arena\n{code}") == "KeyboardInterrupt" and bars
        assert run("assert len(arena.run(['random', 'medium'])) == 200") is None


def test_a_users_text_stays_text():
    @arena.strategy
    def bot(pos):
        raise ValueError("<script>alert(1)</script>")

    page = BeautifulSoup(arena.verify(bot)._repr_html_(), "html.parser")
    assert "<script>alert(1)</script>" in page.text and not page.script


def test_a_printed_result_is_what_its_command_prints(cli):
    assert f"{arena.verify('medium')}\n" == cli("verify", "medium").stdout
    arena.run(["random", "medium"], games=1, out="run")
    assert f"{arena.replay('run', 0)}\n" == cli("replay", "run", 0).stdout
