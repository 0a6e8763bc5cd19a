"""Time two things turn by turn, so that a noisy machine slows both alike."""

import os
import platform
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

Work = Callable[[], float]  # does some work, and says how many units that was

ROUNDS = 7
PEER_SECONDS = 0.5


@dataclass(frozen=True)
class Race:
    name: str
    peer: str
    target: float
    ours: Work
    theirs: Work
    rounds: int = ROUNDS

    def row(self) -> list[str]:
        self.ours(), self.theirs()  # warm both up
        rates = [(rate(self.ours), rate(self.theirs)) for _ in range(self.rounds)]
        ratios = [ours / theirs for ours, theirs in rates]
        ours, theirs = (statistics.median(column) for column in zip(*rates, strict=True))
        median = statistics.median(ratios)
        return [
            self.name,
            self.peer,
            *map(figure, (ours, theirs)),
            f"**{figure(median)}** ({figure(min(ratios))} to {figure(max(ratios))})",
            f"{self.target:g}" + ("" if median >= self.target else ", missed"),
        ]


RACE_COLUMNS = ["Work", "Against", "arena, a second", "Peer, a second", "Ratio (spread)", "Target"]


def rate(work: Work) -> float:
    done, started = 0.0, time.perf_counter()
    while (spent := time.perf_counter() - started) < PEER_SECONDS:
        done += work()
    return done / spent


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def figure(value: float) -> str:
    """To three digits."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:g}"


def use_one_core() -> None:
    """Children inherit this, and JAX's thread pool obeys it."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def command(
    *words: object, env: Mapping[str, str] | None = None, status: int = 0
) -> tuple[float, float]:
    """Run Python with these arguments. Gives its seconds, and its peak memory in GB."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, *map(str, words)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={**os.environ, **(env or {})},
    )
    _, ending, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(ending)
    if process.returncode != status:
        raise RuntimeError(f"{words} ended with status {process.returncode}")
    return time.perf_counter() - started, usage.ru_maxrss / 2**20


def print_head(columns: Sequence[str]) -> None:
    names = (line for line in Path("/proc/cpuinfo").read_text().split("\n") if "model name" in line)
    processor = next(names, platform.machine()).split(": ")[-1]
    print(f"\n{processor}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print_row(columns)
    print_row(["---"] * len(columns))


def print_row(cells: Sequence[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
