"""Compile each module of the kernel, or read it from the cache, when it is first needed.

A job loads its parts before it starts its clock, so that compiling uses up no time limit.
"""

from collections.abc import Iterable
from importlib import import_module
from typing import Any

SOLVER, PROOF_NUMBERS, BITBOARDS = "solvers.alpha_beta", "solvers.proof_numbers", "solvers.gravity"
FOR_GAMES = ("chain", "callbacks", "games")
FOR_WALKS = (SOLVER, "walk")

loaded: dict[str, Any] = {}


def part(name: str) -> Any:
    if name not in loaded:
        loaded[name] = import_module(f"arena.kernel.{name}")
    return loaded[name]


def load_parts(names: Iterable[str]) -> None:
    for name in names:
        part(name)


def numba_type(function: Any) -> Any:
    """The type that Numba gives a function of `random` or `numpy.random`."""
    return part("user_utility").numba_type(function)
