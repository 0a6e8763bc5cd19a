"""All that arena itself defines for a spec to name."""

from arena.outside.bots import Bot, connectx, program
from arena.outside.bots.functions import step as functions
from arena.outside.bots.gomocup import step as gomocup
from arena.players.evaluation.built_in import UTILITIES
from arena.players.evaluation.patterns import patterns
from arena.players.player import Definition
from arena.players.steps import (
    Step,
    chains,
    composite,
    exceptions,
    minimax,
    searches,
    selective,
    simple,
)

# Of two kinds of bot that recognise a file, the earlier one plays it.
_MODULES = (
    *(simple, composite, minimax, selective, searches, exceptions),
    *(program, gomocup, connectx, functions),
)
STEPS: dict[str, Definition] = {
    step.name: step
    for module in _MODULES
    for step in vars(module).values()
    if isinstance(step, Step)
}
BOTS = [step for step in STEPS.values() if isinstance(step, Bot)]
BUILT_INS: dict[str, Definition] = {
    **STEPS,
    "medium": chains.medium,
    "rules": chains.rules,
    **UTILITIES,
    "patterns": patterns,
}
_SPELLINGS = {"center": "centre"}


def built_in_named(name: str) -> Definition | None:
    """In any case."""
    return BUILT_INS.get(_SPELLINGS.get(name.lower(), name.lower()))
