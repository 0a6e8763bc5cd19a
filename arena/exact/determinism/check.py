"""A walk asks about each position once. Check that a player would always have said the same."""

import time
from collections.abc import Callable
from itertools import chain

import numpy as np

from arena.engine.plan import Chain
from arena.engine.walk import Walk
from arena.errors import Fault
from arena.exact.determinism.variables import Placeholder, Variable, changes, variables
from arena.players.decorators import Strategy, tabulate
from arena.players.engines import Engines
from arena.players.player import Player, Trait
from arena.plugins.live import unload
from arena.plugins.seeding import RANDOMNESS

RECHECKS = 20_000
REPEATED = 50
IN_PLAY_SECONDS = 1.0

ADVICE = (
    "so a walk cannot cover all that it might do. Have it return the whole set of moves that it "
    "would choose from, and let the arena draw one. For a fixed table of random numbers, use a "
    "generator of its own such as random.Random(1)"
)
NONDETERMINISTIC = f"the player is random or keeps state, {ADVICE}"


def is_random(player: Player) -> bool:
    """Is one of its built-in steps not declared repeatable? Users' code is tested instead."""
    steps = (term.definition for term in player.walk() if not term.definition.body)
    return not all(step.is_users_code or Trait.REPEATABLE in step.traits for step in steps)


def find_nondeterminism(
    engines: Engines, players: list[Player], walk: Walk, before: Chain = ()
) -> str:
    """Why the players may depend on more than the position, if so. With two, the second is O.

    This overwrites their variables, so the process must ask them nothing more.
    """
    if any(map(is_random, players)):
        return NONDETERMINISTIC
    if not any(player.has_users_code for player in players):
        return ""
    sample, in_play = _questions(walk)
    _reload(players)
    with engines.without_book().open(walk.start.game, players, before) as engine:

        def agrees(node: int) -> bool:
            engines.watch.raise_if_stopped()
            return engine.repeats(walk, node) and not RANDOMNESS.use

        if not all(map(agrees, sample)):
            return _nondeterministic()
        earlier, deadline = variables(players), time.monotonic() + IN_PLAY_SECONDS
        in_time = (node for node in in_play if time.monotonic() < deadline)
        # End with the sample's last questions, so a variable that each move resets is as before.
        if not all(map(agrees, chain(in_time, sample[-REPEATED:]))):
            return _nondeterministic()
        if name := _needed(changes(earlier, variables(players)), agrees, sample):
            return f"the player depends on {name}, which keeps changing, {ADVICE}"
    return ""


def _nondeterministic() -> str:
    use = RANDOMNESS.use
    return f"the player is random ({use}), {ADVICE}" if use else NONDETERMINISTIC


def _questions(walk: Walk) -> tuple[list[int], list[int]]:
    """Nodes to ask about again: each at most once; and then as often as games would meet them."""
    (asked, chances), rng = walk.asked(), np.random.default_rng(0)
    if not len(asked):
        return [], []
    sample = rng.choice(asked, min(len(asked), RECHECKS), replace=False)
    return sample.tolist(), rng.choice(asked, RECHECKS, p=chances / chances.sum()).tolist()


def _reload(players: list[Player]) -> None:
    """Have strategies loaded again, because a cache would repeat whatever they first said."""
    tabulate.cache_clear()
    if any(isinstance(term.definition, Strategy) for player in players for term in player.walk()):
        unload()


def _needed(changed: list[Variable], agrees: Callable[[int], bool], sample: list[int]) -> str:
    """The name of a variable that the player cannot answer without, if there is one."""
    placeholders = [(variable, Placeholder()) for variable in changed]
    for node in sample if changed else ():
        try:
            for variable, placeholder in placeholders:
                variable.replace(placeholder)
            is_same = agrees(node)
        except (Fault, AttributeError, IndexError):  # the last two if it cannot be replaced
            is_same = False
        needed = [variable for variable, placeholder in placeholders if placeholder.is_needed]
        if needed or not is_same:
            return (needed or changed)[0].name
    return ""
