"""Compiled code is loaded when it is first needed, and only the part that is needed."""

import pytest

SCRIPT = """
import sys, arena
{}
print(*(m.removeprefix("arena.kernel.") for m in sys.modules if m.startswith("arena.kernel.")))
"""
OPTIONAL = {"chain", "games", "steps", "search", "mcts", "solvers.alpha_beta", "walk"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("work", "parts"),
    [
        ("import arena.cli.app; [getattr(arena, name) for name in arena.__all__]", ""),
        ("arena.player('perfect + minimax')", ""),
        ("arena.run(['random', 'medium'])", "chain games steps"),
        ("arena.run(['random', 'minimax'])", "chain games search"),
        ("arena.solve('3x3')", "chain solvers.alpha_beta"),
    ],
)
def test_what_each_kind_of_work_loads(work, parts, python):
    process = python("-c", SCRIPT.format(work))
    assert process.returncode == 0, process.stderr
    assert OPTIONAL & set(process.stdout.split()) == set(parts.split())
