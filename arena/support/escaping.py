"""Keep a user's text as text, in a terminal and in a spreadsheet."""

import re

# Escape sequences and direction overrides could rewrite what is already on the screen.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with its control characters written out. Newlines and tabs stay."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: object) -> str:
    """A user's text, with nothing in it that could move the cursor or break a row."""
    return printable(str(text)).replace("\n", "\\n").replace("\t", "\\t")


def for_spreadsheet(text: object) -> str:
    """Text that a spreadsheet would run as a formula gets a leading '."""
    line = one_line(text)
    return f"'{line}" if line.startswith(tuple("=+-@")) else line
