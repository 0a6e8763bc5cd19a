"""What a user's player may use."""

import os
from typing import NamedTuple, Self

from arena.errors import positive
from arena.support.memory import memory_bytes

DEFAULT_MOVE_TIMEOUT = 10.0
DEFAULT_PLAYER_MEMORY = 2.0  # GB
HEAP_SHARE = 0.7  # of that. A runtime needs the rest for itself.


class Limits(NamedTuple):
    move_timeout: float = DEFAULT_MOVE_TIMEOUT
    memory: float | None = None  # in GB, if the user has set it

    @classmethod
    def checked(
        cls, move_timeout: float = DEFAULT_MOVE_TIMEOUT, memory: float | None = None
    ) -> Self:
        memory = None if memory is None else positive("memory_limit", memory)
        return cls(positive("move_timeout", move_timeout), memory)

    @property
    def identity(self) -> dict[str, float]:
        """For a run's. Each decides which games are forfeited."""
        memory = {"memory_limit": self.gigabytes} if self.gigabytes != DEFAULT_PLAYER_MEMORY else {}
        return {"move_timeout": self.move_timeout} | memory

    @property
    def gigabytes(self) -> float:
        return self.memory or DEFAULT_PLAYER_MEMORY

    @property
    def bytes(self) -> int:
        return memory_bytes(self.gigabytes)

    def for_runtimes(self) -> dict[str, str]:
        """Variables that tell them the limit, or they would size their heaps by the machine.

        A setting of the user's own comes later, and so wins.
        """
        heap = int(HEAP_SHARE * self.bytes)
        java = f"-XX:MaxRAM={self.bytes} -XX:MaxRAMPercentage={100 * HEAP_SHARE:.0f}"
        options = {
            "JAVA_TOOL_OPTIONS": f"-XX:+IgnoreUnrecognizedVMOptions {java}",
            "NODE_OPTIONS": f"--max-old-space-size={heap >> 20}",
        }
        values = {
            "DOTNET_GCHeapHardLimit": f"{heap:x}",
            "MONO_GC_PARAMS": f"soft-heap-limit={heap}",
            "GOMEMLIMIT": str(heap),
        }
        joined = {name: f"{ours} {os.environ.get(name, '')}" for name, ours in options.items()}
        return joined | {name: os.environ.get(name, ours) for name, ours in values.items()}


def beside_a_walk(memory_limit: float | None) -> float | None:
    """A limit that is meant for a walk may raise a player's, but does not lower it."""
    memory_bytes(memory_limit)  # which refuses a bad one
    return memory_limit if (memory_limit or 0) > DEFAULT_PLAYER_MEMORY else None
