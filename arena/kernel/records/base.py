"""How a record is declared: as a class, with a field a line."""

from typing import Any, get_type_hints

import numpy as np

Word = np.uint64  # a set of up to 64 things
Ints = list[int]  # how mypy is to see an array of integers with one axis

_PLAIN_TYPES = {int: "i8", float: "f8", bool: "?", Word: "u8"}


def stored_as(item: Any, *shape: int) -> Any:
    """A field that is a narrower number, or with a `shape`, an array."""
    return np.dtype((item, shape))


class RecordType(type):
    """Gives each record's class its `dtype`, so that NumPy takes the class as a type."""

    dtype: np.dtype[Any]

    def __init__(cls, *definition: Any) -> None:
        super().__init__(*definition)
        fields = [
            (name, getattr(cls, name, _PLAIN_TYPES.get(kind, kind)))
            for name, kind in get_type_hints(cls).items()
        ]
        cls.dtype = np.dtype(fields, align=True)


class Record(metaclass=RecordType):
    """A field is an int, a float, a bool, a Word or a record, unless `stored_as` says more."""
