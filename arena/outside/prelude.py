"""What goes before a chain of users' code, in the process that runs it."""

from arena.engine.plan import PythonStep, StepPlan
from arena.outside.chance.seeding import SEEDING
from arena.outside.plugins.inventory import inventory_of
from arena.players.player import Player


def first_steps(player: Player) -> list[StepPlan]:
    """For the start of a chain with users' code. Any library may have code that Numba compiles."""
    if not inventory_of([player]).libraries:
        return []
    return [StepPlan(PythonStep(SEEDING.prepare_numba), is_watched=True)]
