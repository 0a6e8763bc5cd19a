from pathlib import Path

from arena.cli import options as o
from arena.cli.output import exit_status

BOARDS = ["3x3", "4x4", "3x3x3", "4x4x4"]
PLAYERS = {
    "random": "random",
    "medium": "medium",
    "outcome-2": "minimax(depth=2, utility=outcome)",
    "open_lines-2": "minimax(depth=2, utility=open_lines)",
    "forks-1": "minimax(depth=1, utility=forks)",
    "lines-2": "minimax(depth=2)",
    "lines-3": "minimax(depth=3)",
    "lines-4": "minimax(depth=4)",
}
TEXTBOOK = "minimax(depth=3)"


def command(seed: o.Seed = 0, jobs: o.Jobs = None, out: o.Out = None) -> int:
    """Play a tournament, tune O, and prove that it draws."""
    from arena.cli.terminal.tables import print_summary
    from arena.cli.terminal.verdicts import print_location, print_tuning, print_verification, say
    from arena.exact.verify import verify
    from arena.tournament.run import store
    from arena.tournament.schedule import make_schedule
    from arena.tuning.tune import tune
    from arena.workers.pool import Workers

    seed = seed or 0
    folder = out or Path("results", f"demo-{seed}" if seed else "demo")
    say("1. A round-robin. Each minimax player is named by its utility and its depth.", "")
    workers = Workers(jobs)
    print_summary(store(make_schedule(workers, PLAYERS, BOARDS, seed=seed), workers, folder)[1])

    say("", "2. Can O lose on 3x3, at depth 3 with the textbook weights 1 and 10?", "")
    print_verification(verify(TEXTBOOK, "3x3", seat="O", jobs=jobs))

    say("", "3. optuna tunes those weights, until no line of play beats O.", "")
    tuned = tune(TEXTBOOK, "3x3", seed=seed, jobs=jobs, out=folder / "tuning")
    print_tuning(tuned)

    print_location(folder)
    return exit_status(tuned.verdict)
