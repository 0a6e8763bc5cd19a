"""An evaluation as it is stored: in the keys of a book, and in exported JSON.

Format 1 of each has the table of lines, and the weights of a lone `forks` or `parity` by name.
Whatever else a utility scores is stored as its tables.
"""

from typing import Any, NamedTuple

from arena.engine.evaluation import Evaluation
from arena.players.player import Term

_NAMED = {"forks": ["danger"], "parity": ["my_threats", "their_threats"]}


class Stored(NamedTuple):
    weights: dict[str, int]
    lines: list[list[int]]
    tables: dict[str, Any]  # `cells` and `empty_cells`, where they are not all zeros


def stored(utility: Term, evaluation: Evaluation) -> Stored:
    weights = {name: 0 for names in _NAMED.values() for name in names}
    tables = {"cells": evaluation.cells, "empty_cells": evaluation.empty_cells}
    if utility.definition.built_in and utility.definition.name in _NAMED:
        values = utility.values(evaluation.game)
        weights |= {name: values[name] for name in _NAMED[utility.definition.name]}
        del tables["empty_cells"]
    used = {name: table.tolist() for name, table in tables.items() if table.any()}
    return Stored(weights, evaluation.lines.tolist(), used)
