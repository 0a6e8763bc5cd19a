"""Keep a call's numbers out of its code, so that a tuner can change them without compiling."""

from typing import Any, NamedTuple

import numpy as np

from arena.outside.plugins.portable.call import Call
from arena.outside.plugins.portable.gathering import Unportable
from arena.outside.plugins.portable.rewriting import WEIGHTS, Entries, Expression, as_text
from arena.players.literals import literal
from arena.players.tables import entries


class Layout(NamedTuple):
    """Where the code finds the keywords and the variables of a call."""

    record: np.dtype[Any]
    keywords: tuple[tuple[str, Expression], ...]
    variables: tuple[tuple[str, Expression], ...]


def packed(call: Call) -> tuple[Layout, Any]:
    """The layout, and an array of one record with the numbers."""
    fields = [np.array(0)]  # as a record needs one

    def expression(value: Any) -> Expression:
        if isinstance(value, dict):
            return Entries.of(value, (as_text(expression(item)) for item in value.values()))
        if (numbers := as_array(value)) is None:
            return _constant(value)
        fields.append(numbers)
        return f"{WEIGHTS}.w{len(fields) - 1}" + ("[:]" if numbers.ndim else "")

    keywords, variables = (
        tuple((name, expression(value)) for name, value in values.items())
        for values in (call.keywords, call.variables)
    )
    record = np.dtype([(f"w{n}", each.dtype, each.shape) for n, each in enumerate(fields)], True)
    return Layout(record, keywords, variables), np.array([tuple(fields)], record)


def as_array(value: Any) -> Any:
    """Of int64 or float64, if it is a number or a table of them whose rows are of one length."""
    numbers = entries(value)
    if not numbers or not all(isinstance(each, int | float | np.number) for each in numbers):
        return None
    is_whole = all(isinstance(each, int | np.integer) for each in numbers)
    try:
        return np.array(value, np.int64 if is_whole else np.float64)
    except (ValueError, OverflowError):  # its rows differ, or a number is huge
        return None


def _constant(value: Any) -> str:
    try:
        return literal(value)
    except TypeError as kind:
        raise Unportable(f"it is given a {kind}") from None
