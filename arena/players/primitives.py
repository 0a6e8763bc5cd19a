"""The built-in steps, for a file of chains: `from arena.players.primitives import win, block`."""

from arena.players.player import Definition
from arena.specs.built_ins import STEPS

__all__ = list(STEPS)


def __getattr__(name: str) -> Definition:
    if name not in STEPS:
        raise AttributeError(f"there is no built-in step {name}")
    return STEPS[name]
