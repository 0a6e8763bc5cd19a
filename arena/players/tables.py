"""A table of numbers, as a parameter may be: tuples that are nested to any depth."""

from collections.abc import Callable
from typing import Any

import numpy as np


def is_table(value: Any) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def entries(value: Any) -> list[Any]:
    """Row by row. Anything but a table is its own one entry."""
    return [entry for row in value for entry in entries(row)] if is_table(value) else [value]


def mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    """A table in nested tuples, with `change` made to each entry in turn."""
    if is_table(value):
        return tuple(mapped(row, change) for row in value)
    return change(value.item() if isinstance(value, np.generic) else value)


def as_tuples(value: Any) -> Any:
    """A table in nested tuples, whatever held it. Anything else stays as it is."""
    return mapped(value, lambda entry: entry)


def held_like(model: Any, value: Any) -> Any:
    """A table in the kind of container that `model` has: lists, tuples or an array."""
    if not (is_table(model) and is_table(value) and len(model)):
        return value
    if isinstance(model, np.ndarray):
        return np.array(value)
    rows = [held_like(model[0], row) for row in value]
    return rows if isinstance(model, list) else tuple(rows)
