"""The commands for a newcomer."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import arena
from arena.cli import options as o, terminal
from arena.cli.output import exit_status
from arena.support.escaping import printable
from arena.support.writing import disk_errors, write_file

STARTER = Path(__file__).parents[1] / "starter"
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
TEXTBOOK, SHALLOW = "minimax(depth=3)", "minimax(depth=1)"


def init(folder: Annotated[Path, o.argument("DIR", "Where to put them.")] = Path()) -> None:
    """Write a starter configs/ and strategies/. No file is overwritten."""
    for source in sorted(STARTER.glob("*/*.*")):
        target = folder / source.relative_to(STARTER)
        if target.exists():
            print(printable(f"Kept your {target}"))
            continue
        with disk_errors(target):
            target.parent.mkdir(parents=True, exist_ok=True)
        write_file(target, source.read_bytes())
        print(printable(f"Wrote {target}"))
    print("\nNext:\n  arena run configs/starter.toml\n  arena verify my_bot")
    print("  arena tune configs/starter-tune.toml")


def demo(seed: o.Seed = 0, jobs: o.Jobs = None, out: o.Out = None) -> int:
    """Play a tournament, then patch, tune and prove O on 3x3, and X on 3x3x3."""
    from arena.specs.resolve import BuiltIn
    from arena.tournament.run import store
    from arena.tournament.schedule import make_schedule
    from arena.workers.pool import Workers

    seed = seed or 0
    folder = out or Path("results", f"demo-{seed}" if seed else "demo")
    terminal.say("1. A round-robin. Each minimax player is named by its utility and its depth.", "")
    workers = Workers(jobs)
    players = {name: BuiltIn(spec) for name, spec in PLAYERS.items()}
    textbook, shallow = BuiltIn(TEXTBOOK), BuiltIn(SHALLOW)
    _, summary = store(make_schedule(workers, players, BOARDS, seed=seed), workers, folder)
    terminal.print_summary(summary)

    terminal.say("", "2. Can O lose on 3x3, at depth 3 with the textbook weights 1 and 10?", "")
    terminal.show(replace(arena.verify(textbook, "3x3", seat="O", jobs=jobs), patch="").blocks())

    terminal.say("", "3. Is that its only hole? Each one is found, and patched.", "")
    patched = arena.patch(textbook, "3x3", seat="O", jobs=jobs, out=folder / "patch")
    terminal.say(f"{patched.verdict}: {patched.headline}")

    terminal.say("", "4. Or optuna tunes the weights, until no line of play beats O.", "")
    tuned = arena.tune(textbook, "3x3", seed=seed, jobs=jobs, out=folder / "tuning")
    terminal.show(tuned.blocks())

    terminal.say("", "5. In 3D a draw is not enough: X is tuned until it wins every game.", "")
    cube = arena.tune(shallow, "3x3x3", goal="win", seed=seed, jobs=jobs, out=folder / "tuning-3d")
    terminal.show(replace(cube, export="").blocks())  # how to export has been said once

    arena.report(folder)  # again, so that it links to those of the tunings
    terminal.print_location(folder)
    return max(exit_status(result.verdict) for result in (patched, tuned, cube))
