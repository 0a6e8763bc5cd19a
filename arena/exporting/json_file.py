"""Write a recipe as JSON."""

import json
import re
from collections.abc import Sequence
from typing import Any

from arena.exporting.recipe import Listed, MoveTable, Policy, Recipe, Search, Step
from arena.game.position import SEATS

# A file has the lowest format that can hold it, so that a reader of format 1 misreads none.
PLAIN_FORMAT, FORMAT_WITH_TABLES, FORMAT_WITH_RULES, FORMAT_WITH_EXCEPTIONS = 1, 2, 3, 4
FORMAT_WITH_PATTERNS = 5  # or with quiescence
_PLAIN_STEPS = "win", "block", "first"


def rounded(chance: float) -> float:
    return float(f"{chance:.15g}")  # 1 - 0.8 is 0.19999999999999996


def _minimax(search: Search) -> dict[str, Any]:
    settings: dict[str, Any] = {"depth": search.depth, "hurry": search.hurry}
    settings |= search.stored.weights | {"scores": search.line_scores} | search.stored.tables
    if search.quiescence:
        settings["quiescence"] = True
    if patterns := search.evaluation.patterns:
        factor = search.evaluation.pattern_factor
        settings["patterns"] = {k: (factor * v).tolist() for k, v in patterns.tables.items()}
    return {"minimax": settings}


def _of_side(table: MoveTable, side: int) -> MoveTable:
    return {key: moves for key, moves in table.items() if len(key.replace(".", "")) % 2 == side}


def _step(step: Step, side: int) -> Any:
    if isinstance(step, Listed):
        return {"exceptions": _of_side(step.table, side)}
    return _minimax(step) if isinstance(step, Search) else step


def _format_of(recipe: Recipe) -> int:
    if any(search.quiescence or search.evaluation.patterns for search in recipe.searches):
        return FORMAT_WITH_PATTERNS
    if recipe.exceptions:
        return FORMAT_WITH_EXCEPTIONS
    if any(isinstance(step, str) and step not in _PLAIN_STEPS for step in recipe.steps):
        return FORMAT_WITH_RULES
    has_tables = any(search.stored.tables for search in recipe.searches)
    return FORMAT_WITH_TABLES if has_tables else PLAIN_FORMAT


def as_json(recipe: Recipe, header: Sequence[str]) -> str:
    def branch(chance: float, strategy: Policy, side: int) -> dict[str, Any]:
        if strategy.steps is None:
            return {"chance": rounded(chance), "table": _of_side(strategy.table, side)}
        return {"chance": rounded(chance), "steps": [_step(step, side) for step in strategy.steps]}

    game = recipe.game
    content = {
        "about": [paragraph for paragraph in header if paragraph],
        "format": _format_of(recipe),
        "board": game.name,
        "shape": game.shape,
        "k": game.k,
        "gravity": game.gravity,
        "seats": {
            SEATS[side]: [branch(*each, side) for each in seat]
            for side, seat in enumerate(recipe.seats)
        },
    }
    # Each list of numbers goes on one line. No string has a line break in it.
    text = json.dumps(content, indent=1)
    return re.sub(r"\[\n[-\d,\s]+\]", lambda found: json.dumps(json.loads(found[0])), text) + "\n"
