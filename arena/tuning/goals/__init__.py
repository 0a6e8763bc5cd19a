"""What `tune` can aim for. Each goal is one class, in a module of its own."""

from arena.tuning.goals.base import Goal
from arena.tuning.goals.never_lose import NeverLose
from arena.tuning.goals.score import Score

GOALS: dict[str, type[Goal]] = {goal.name: goal for goal in (NeverLose, Score)}
