"""What can go wrong, and the checks and phrases that put it into words."""

import difflib
import numbers
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, cast


class ArenaError(ValueError):
    """Bad input. The message names the cause and, where there is one, the likely fix."""


class RunFailed(ArenaError):
    """The input was fine, but the machine, its disk or the cluster was not."""


class Unreadable(ArenaError):
    """A file loads, but arena cannot tell how to play it. That is no fault of its own."""

    adapter = ""  # code through which it could, and what to do with that


class TooHard(ArenaError):
    """The solver's budget ran out."""


class Stopped(Exception):
    """The work was told to stop, by Ctrl-C or by a time limit."""


FAILS_TO_LOAD = "fails to load"  # how the detail of such a fault starts


class Fault(Exception):
    """A player's mistake, which loses it the game."""

    def __init__(self, reason: str, detail: str, stalled: bool = False) -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail
        self.stalled = stalled  # whether it took a long wait to find out
        self.moves: list[int] = []  # the game up to the fault, once an engine has raised it

    def __str__(self) -> str:
        return self.detail


def describe_exit(status: int) -> str:
    if status < 0:
        with suppress(ValueError):
            return f"was killed by {signal.Signals(-status).name}"
    return f"exited with status {status if status < 2**31 else hex(status)}"  # a crash on Windows


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, or else all of them."""
    names = sorted(known)
    by_case = {name.lower(): name for name in names}
    if close := difflib.get_close_matches(word.lower()[:100], by_case, n=1):
        return f"did you mean {by_case[close[0]]}?"
    return f"choose from {', '.join(names)}" if names else "there are none to choose from"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shorten(value: object, limit: int = 80) -> str:
    """A value as it is quoted in a message."""
    try:
        text = repr(value)
    except ValueError:  # Python refuses to write out thousands of digits
        text = "a number of that length"
    return text if len(text) <= limit else text[: limit - 1] + "…"


def one_of(name: str, value: object, choices: Iterable[str]) -> str:
    """The choice that `value` spells, in any case and with _ or a space for -."""
    spelled = str(value).strip().lower().replace("_", "-").replace(" ", "-")
    by_case = {choice.lower(): choice for choice in choices}
    if spelled not in by_case:
        raise ArenaError(f"{name} cannot be {shorten(value)}: choose from {', '.join(choices)}")
    return by_case[spelled]


def whole_number(name: str, value: Any, low: int, high: int = 2**63 - 1) -> int:
    """`value` as an int from `low` to `high`. A float such as 1e6 will do."""
    whole = isinstance(value, numbers.Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not whole:
        raise ArenaError(f"{name} must be a whole number, not {shorten(value)}")
    if value < low:
        raise ArenaError(f"{name} must be at least {low:,}, not {shorten(value)}")
    if value > high:
        raise ArenaError(f"{name} must be at most {high:,}, not {shorten(value)}")
    return int(value)


def positive(name: str, value: Any) -> float:
    """`value` as a finite float above zero."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise ArenaError(f"{name} must be a number, not {shorten(value)}")
    if not 0 < cast(float, value) <= sys.float_info.max:
        raise ArenaError(f"{name} must be finite and above 0, not {shorten(value)}")
    return float(value)
