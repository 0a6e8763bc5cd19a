"""Find things in a page that a browser shows."""

import subprocess
import sys
from pathlib import Path

BOXES = "nodes => nodes.map(node => node.getBoundingClientRect().toJSON())"
# Within a chart. Firefox would count the halo of a label as part of its box.
SHAPES = "nodes => nodes.map(node => DOMRect.fromRect(node.getBBox()).toJSON())"


def card(page, title):
    return page.locator(".card", has=page.get_by_role("heading", name=title, exact=True))


def marks(game):
    return "".join(game.locator(".layer i").all_text_contents())


def overlap(one, other):
    return all(
        min(one[end], other[end]) - max(one[start], other[start]) > 1.5
        for start, end in (("left", "right"), ("top", "bottom"))
    )


def copied(holder):
    """What its button puts on the clipboard."""
    holder.get_by_role("button", name="Copy").click()
    holder.get_by_role("button", name="Copied").wait_for()
    return holder.page.evaluate("navigator.clipboard.readText()")


def pasted(command):
    """Into a shell in another folder."""
    start = f'arena() {{ "{sys.executable}" -m arena "$@"; }}; '
    elsewhere = Path(sys.executable).anchor
    return subprocess.run(
        ["sh", "-c", start + command], cwd=elsewhere, capture_output=True, text=True
    )
