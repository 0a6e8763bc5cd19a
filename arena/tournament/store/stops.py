"""Why a stored job stopped short, and how to go on with it. run.json has two keys for that:

command  the `words` that last started it, and the `folder` in which they were given
stopped  a sentence, if that command did not finish
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path

from arena.errors import ArenaError
from arena.reports.pages import Page, Stop, links_from
from arena.support.paths import relative_path
from arena.support.system import join_command
from arena.tournament.store.manifest import Manifest, read_manifest, write_manifest

INTERRUPTED, OUT_OF_TIME = "It was interrupted.", "Its time limit ran out."


def with_command(manifest: Manifest, folder: Path, words: Sequence[str]) -> Manifest:
    """The manifest of a job that is starting: with its command, if it has one, and no stop."""
    manifest = {key: value for key, value in manifest.items() if key not in ("command", "stopped")}
    # A cluster's address is private, and changes no result. A learning's time is its length.
    dropped = ["--cluster"] if manifest["kind"] == "learning" else ["--cluster", "--time-limit"]
    command = {"words": _without(dropped, words), "folder": relative_path(Path.cwd(), folder)}
    return manifest | {"command": command} if words else manifest


def note_stop(folder: Path, why: str) -> None:
    with suppress(ArenaError):  # that would hide whatever has gone wrong already
        write_manifest(folder, read_manifest(folder) | {"stopped": why})


@contextmanager
def noting_stops(folder: Path | None) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, Exception) as error:
        if folder:
            why = INTERRUPTED if isinstance(error, KeyboardInterrupt) else f"It failed: {error}"
            note_stop(folder, why)
        raise


def _stop_of(manifest: Manifest) -> Stop:
    why = str(manifest.get("stopped", "It was cut short, or is still going on."))
    match manifest.get("command"):
        case {"words": list(words), "folder": str(folder)}:
            return Stop(why, join_command(["arena", *map(str, words)]), folder)
    return Stop(why)


def page_of(folder: Path, manifest: Manifest, is_unfinished: bool) -> Page:
    stop = _stop_of(manifest) if is_unfinished else None
    return Page(folder.resolve().name, links_from(folder), stop)


def _without(options: list[str], words: Sequence[str]) -> list[str]:
    """The words that are left when these options and their values are taken out."""
    kept = []
    for previous, word in pairwise(["", *words]):
        is_option, is_its_value = word.partition("=")[0] in options, previous in options
        if not (is_option or is_its_value):
            kept.append(word)
    return kept
