"""What `tune` can aim for. Each goal is one class."""

from arena.tuning.goals.base import TuningGoal
from arena.tuning.goals.fewest_holes import FewestHoles
from arena.tuning.goals.most_wins import MostWins
from arena.tuning.goals.proofs import KeepValue, NeverLose, Win
from arena.tuning.goals.score import Score

GOALS: dict[str, type[TuningGoal]] = {
    goal.name: goal for goal in (NeverLose, Win, KeepValue, MostWins, FewestHoles, Score)
}
