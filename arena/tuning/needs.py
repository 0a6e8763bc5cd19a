"""Which weights a proof needs: those without which some game goes wrong."""

from collections.abc import Iterator
from dataclasses import replace

from arena.support.progress import Progress
from arena.tuning.safety import SAFE, Safety
from arena.tuning.space import Weights
from arena.tuning.worth import each_zeroed
from arena.workers.pool import Workers
from arena.workers.worker import Worker


def needed(workers: Workers, safety: Safety, weights: Weights) -> dict[str, bool | None]:
    """By weight, or by long list of them. It is None if the time or the memory ran out."""
    space = safety.space
    zeroed = each_zeroed(space.player_at(weights), space.boards[0])
    used = [each for each in zeroed if not each.has_parts and each.side in (None, *space.sides)]
    tasks = [
        (each.name, replace(safety, space=replace(space, player=each.player))) for each in used
    ]
    found: dict[str, bool | None] = {}
    with Progress("Trying without each weight", "walks", len(tasks)) as progress:
        found.update(workers.map(_goes_wrong, tasks, lambda: progress.show(len(found))))
    return {name: found.get(name) for name, _ in tasks}


def _goes_wrong(worker: Worker, task: tuple[str, Safety]) -> tuple[str, bool | None]:
    name, safety = task
    trial = safety.trial(worker, {})
    return name, None if trial.cut_short else trial.value != SAFE


def describe_needs(needs: dict[str, bool | None]) -> Iterator[str]:
    yes, no, unsettled = (
        ", ".join(name for name in needs if needs[name] is answer) for answer in (True, False, None)
    )
    if yes:
        yield f"The proof needs {yes}: with any one of them at 0, some game goes wrong."
    if no:
        yield f"No game went wrong with one of these at 0: {no}."
    if unsettled:
        yield f"It was not settled whether the proof needs {unsettled}."
