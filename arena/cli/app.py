"""The `arena` command, and the one place where errors become messages and exit statuses."""

import gc
import io
import os
import re
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Annotated, Any

import typer

import arena
from arena.cli.commands.exact import odds, patch, solve, verify
from arena.cli.commands.first_steps import demo, init
from arena.cli.commands.players import ablate, export, learn, list_players, play, tune
from arena.cli.commands.tournaments import compare, openings, replay, report, run
from arena.cli.help import SectionedCommand, SectionedGroup
from arena.cli.output import BAD_INPUT, BROKEN_PIPE, FAILED, INTERRUPTED
from arena.errors import ArenaError, RunFailed, Unreadable
from arena.game.board import Game, advice_on_board
from arena.support.invocation import invoked
from arena.support.notices import notice

COMMANDS: dict[str, list[Callable[..., int | None]]] = {
    "Start here": [demo, init, list_players, play],
    "Run a tournament": [run, compare, openings],
    "Tune a heuristic": [tune, learn, ablate, export],
    "Prove and solve": [verify, patch, solve, odds],
    "Study the results": [report, replay],
}
# Whoever repeats one of these means both, so keeping the last would answer another question.
_ONE_ONLY = (
    "board",
    "player",
    "seat",
    "goal",
    "position",
    "moves",
    "first",
    "gauntlet",
    "to",
    "opening_file",
)
_DASHED_POSITION = re.compile(r"-[-_.xXoO01/|+,\s]{3,}")

app = typer.Typer(
    cls=SectionedGroup,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    add_completion=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"arena {arena.__version__}")
        raise typer.Exit


@app.callback()
def _arena(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
) -> None:
    """Play, tune and prove tic-tac-toe players. Start with: arena demo"""


class _Command(SectionedCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.meta["words"] = [ctx.info_name, *(word for word in args if word != "--json")]
        # A position may start with -, and the space keeps it from being read as an option.
        if any(parameter.name == "position" for parameter in self.params):
            args = [f" {word}" if _DASHED_POSITION.fullmatch(word) else word for word in args]
        given = self.make_parser(ctx).parse_args(args=list(args))[2]
        for option in given:
            if option.name in _ONE_ONLY and not option.multiple and given.count(option) > 1:
                ctx.fail(f"{ctx.info_name} takes {option.opts[0]} once: run it for each in turn.")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with invoked(ctx.meta["words"]):
            return super().invoke(ctx)


def _advise_on_boards(boards: list[Any]) -> None:
    for board in boards:
        with suppress(ArenaError):  # the command says what is wrong with it
            if advice := advice_on_board(Game(board)):
                notice(advice)


def _with_exit_status(command: Callable[..., int | None]) -> Callable[..., None]:
    @wraps(command)
    def guarded(**options: Any) -> None:
        try:
            _advise_on_boards(options.get("boards") or [options.get("board")])
            status = command(**options) or 0
            sys.stdout.flush()
        except KeyboardInterrupt as interrupt:
            notice(" ".join(["Interrupted.", *getattr(interrupt, "__notes__", [])]))
            status = INTERRUPTED
        except BrokenPipeError:  # the reader has had enough, so nothing more is to be flushed
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            status = BROKEN_PIPE
        except (ArenaError, OSError) as error:
            notice(f"arena: {error}")
            if isinstance(error, Unreadable) and error.adapter:
                notice(f"\n{error.adapter}")
            status = FAILED if isinstance(error, RunFailed | OSError) else BAD_INPUT
        except Exception as error:  # Python's own status would be 1, which means "refuted"
            place = traceback.extract_tb(error.__traceback__)[-1]
            notice(f"arena: unexpected {error!r} in {place.filename}, line {place.lineno}")
            status = FAILED
        raise typer.Exit(status)

    return guarded


for _job, _commands in COMMANDS.items():
    for _command in _commands:
        _name = _command.__name__.removesuffix("_players")
        app.command(_name, cls=_Command, rich_help_panel=_job)(_with_exit_status(_command))


def _keep_interrupt(dropped: "sys.UnraisableHookArgs") -> None:
    """Python drops a Ctrl-C that lands in a finaliser, and imports run many. So press it again."""
    if isinstance(dropped.exc_value, KeyboardInterrupt):
        threading.Timer(0.02, signal.raise_signal, [signal.SIGINT]).start()
    else:
        sys.__unraisablehook__(dropped)


def main() -> None:
    sys.unraisablehook = _keep_interrupt
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # names may be in any script
    try:
        app(prog_name="arena", windows_expand_args=False)  # a pattern is arena's to expand
    finally:
        gc.freeze()  # or Python's last collection would hold the exit up for half a second
