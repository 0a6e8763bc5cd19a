"""What arena says on standard error while it works."""

import sys
from functools import cache

from arena.support.escaping import printable


def notice(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


notice_once = cache(notice)
