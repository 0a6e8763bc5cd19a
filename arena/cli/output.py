"""Exit statuses, and results as JSON."""

import json
import math
import os
from typing import Any

NO, BAD_INPUT, UNKNOWN, FAILED, INTERRUPTED, BROKEN_PIPE = 1, 2, 3, 4, 130, 141


def exit_status(verdict: str) -> int:
    """Only a verdict that is known to mean yes gives 0."""
    if verdict in ("refuted", "not-improved", "not-stronger"):
        return NO
    if verdict == "unread":
        return BAD_INPUT
    return 0 if verdict in ("proved", "improved", "stronger") else UNKNOWN


def print_json(result: object, keys: str = "", /, **more: Any) -> None:
    """One object, with those attributes of `result`, and `more`."""
    print(json.dumps(_plain({key: getattr(result, key) for key in keys.split()} | more)))


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return os.fspath(value) if isinstance(value, os.PathLike) else value
