"""Pass on what plug-ins print, until it would bury arena's own notices."""

import re
import sys
import threading

from arena.outside.plugins.whole_board import RUNS_AS_PYTHON
from arena.support.escaping import printable
from arena.support.notices import notice

MAX_OUTPUT_SHOWN = 2**16
_JAVAS_ECHO = re.compile(r"Picked up JAVA_TOOL_OPTIONS: .*\n")  # of the memory limit
_SAID_BY_EACH_CHILD = re.compile(rf"^\w+ {RUNS_AS_PYTHON} .*\n", re.MULTILINE)


class Output:
    """One job's allowance, which its workers share."""

    def __init__(self) -> None:
        self._lock, self._left = threading.Lock(), MAX_OUTPUT_SHOWN
        self._said: set[str] = set()

    def show(self, printed: bytes) -> None:
        with self._lock:
            if not printed or self._left < 0:
                return
            text = printed[: self._left].decode(errors="replace")
            text = _JAVAS_ECHO.sub("", text.replace("\r\n", "\n"))
            sys.stderr.write(printable(_SAID_BY_EACH_CHILD.sub(self._only_once, text)))
            self._left -= len(printed)
            if self._left < 0:
                notice("\nThe rest of what plug-ins print is not shown.")

    def _only_once(self, line: re.Match[str]) -> str:
        is_new = line[0] not in self._said
        self._said.add(line[0])
        return line[0] if is_new else ""
