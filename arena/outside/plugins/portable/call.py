"""How the search calls a user's function of the whole board."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from arena.players.parameters import default_of
from arena.players.tables import held_like


class Inputs(NamedTuple):
    """The function's first arguments."""

    # Each is Python, in terms of `np`, of a board utility's `cells` and `lines`, and of `marks`.
    expressions: tuple[str, ...] = "cells", "lines"
    # By the side that searches: for an empty cell, for mine and for theirs. A cell indexes them.
    marks: tuple[tuple[Any, ...], ...] = ((0, 1, -1),) * 2

    def maker(self, side: int) -> Any:
        """A function from the cells and the lines to those arguments."""
        return _maker(self.expressions, self.marks[side])


@lru_cache(maxsize=256)
def _maker(expressions: tuple[str, ...], marks: tuple[Any, ...]) -> Any:
    return eval(f"lambda cells, lines: ({', '.join(expressions)},)", {"np": np, "marks": marks})


@dataclass(frozen=True)
class Call:
    function: Any
    inputs: Inputs
    keywords: Mapping[str, Any]  # for every other parameter
    variables: Mapping[str, Any]  # of the function's file, which are set for the call

    @classmethod
    def of(
        cls, function: Any, inputs: Inputs, values: Mapping[str, Any], variables: Mapping[str, Any]
    ) -> "Call":
        """A parameter that has none of the `values` gets its default."""
        rest = list(inspect.signature(function).parameters.values())[len(inputs.expressions) :]
        defaults = {each.name: each.default for each in rest if each.default is not each.empty}
        given = {name: held_like(defaults.get(name), value) for name, value in values.items()}
        keywords = {name: default_of(each) for name, each in defaults.items()} | given
        return cls(function, inputs, keywords, variables)
