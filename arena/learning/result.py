"""What `learn` gives back, and the folder in which it keeps that."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from arena.display import Block, Displayed, Verbatim
from arena.reports.learning import learning_report
from arena.reports.pages import FILE
from arena.support.writing import write_file
from arena.tournament.store.manifest import Manifest, write_manifest
from arena.tournament.store.stops import page_of
from arena.tuning.judging import Gain, gains_table

BEST, WEIGHTS, OPENINGS, COURSE = "best.toml", "weights.json", "openings.txt", "course.npz"


@dataclass
class Learning(Displayed):
    verdict: str
    player: str  # a spec
    games: int  # of self-play
    out: Path
    curve: pd.DataFrame = field(repr=False)  # by `games`, the `score` against the starting weights
    summary: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    gains: list[Gain] = field(default_factory=list, repr=False)  # as in a Tuning, like the next
    head_to_head: Gain | None = field(default=None, repr=False)
    export: str = field(default="", repr=False)  # the command, if the player is sure to export

    def blocks(self) -> Iterator[Block]:
        yield from (f"{self.verdict}: {self.summary[0]}", *self.summary[1:])
        yield Verbatim(self.player)
        if self.head_to_head:
            yield gains_table([*self.gains, self.head_to_head], "learned")
        if self.advice:
            yield from ("", *self.advice)
        yield from ("", f"Saved as {self.out / BEST}, which goes wherever a spec does.")
        yield f"The report is {self.out / FILE}"
        if self.export:
            yield from ("To have the whole player as one file:", Verbatim(self.export))


def store(result: Learning, manifest: Manifest, highlights: list[dict[str, Any]]) -> None:
    shown = "verdict", "player", "games", "summary", "advice", "gains", "head_to_head"
    facts = {name: getattr(result, name) for name in shown}
    facts |= {"curve": result.curve.to_dict("records"), "highlights": highlights}
    manifest = manifest | {"result": facts}
    write_manifest(result.out, manifest)
    write_report(result.out, manifest)


def write_report(folder: Path, manifest: Manifest) -> dict[str, Any]:
    """Gives the result that the page shows."""
    result: dict[str, Any] = manifest["result"]
    [board] = manifest["identity"]["boards"]
    page = page_of(folder, manifest, is_unfinished="stopped" in manifest)
    write_file(folder / FILE, learning_report(page, board, result))
    return result
