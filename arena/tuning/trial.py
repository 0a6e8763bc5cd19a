"""What a worker reports of one trial."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from arena.errors import Fault
from arena.tuning.space import Weights
from arena.workers.worker import Worker


@dataclass(frozen=True)
class Trial:
    """A trial with no `value` failed. One that was `pruned` has only an estimate."""

    weights: Weights
    value: float | None
    notes: dict[str, Any] = field(default_factory=dict)  # optuna's user attributes
    pruned: bool = False
    cut_short: bool = False  # for lack of memory, so it is not stored
    positions: int = 0  # of whole walks in which nothing failed. It is not stored.
    seconds: float = 0.0

    @property
    def is_whole(self) -> bool:
        return self.value is not None and not self.pruned

    @classmethod
    def failed(cls, weights: Weights, fault: Fault) -> "Trial":
        return cls(weights, None, {"fault": str(fault), "stalled": fault.stalled})


class Judge(Protocol):
    def __call__(self, worker: Worker, weights: Weights) -> Trial: ...
