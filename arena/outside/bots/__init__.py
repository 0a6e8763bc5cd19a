"""Outside code as a step. Unlike a plug-in, it does not travel: its files stay on the disk."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from arena.engine.plan import Session, StepPlan
from arena.engine.watch import Watch
from arena.game.board import Game
from arena.outside.plugins.code import Source
from arena.players.player import BUILT_IN_PREFIX, Player, Seat, Term
from arena.players.steps import Step
from arena.support.formats import short_hash

# Other files that a command names may be logs, which change from run to run.
SOURCE_SUFFIXES = ".awk .go .jar .java .jl .js .lua .mjs .php .pl .py .r .rb .sh .tcl .ts".split()  # noqa: SIM905


class FileReference(NamedTuple):
    """FILE or FILE:NAME in a spec, where that is no plug-in."""

    file: str  # as it was written
    name: str
    source: Source | None  # if it is Python


class Implied(NamedTuple):
    """The first arguments of a call that a FileReference stands for."""

    values: list[Any]
    keywords: dict[str, Any]


# Runs a bot's code to find its missing arguments, and gives the term with them.
Settle = Callable[[Watch, Term, Game], Term]
# Has that done for a term where it is safe, and on the board that suits.
TryOut = Callable[[Settle, Term], Term]


class Bot(Step):
    """A kind of bot. Each has a `session`, a `check` that it can run, and `files` in its `cwd`."""

    is_users_code = True
    suffixes: ClassVar[tuple[str, ...]] = ()  # of the files that it may recognise

    def session(self, term: Term, seat: Seat) -> Session:
        """What is told of each new game, and asked for each move."""
        raise NotImplementedError

    def plan(self, term: Term, seat: Seat) -> list[StepPlan]:
        return [StepPlan(self.session(term, seat), is_watched=True)]

    def recognise(self, reference: FileReference) -> Implied | None:
        """Its arguments, if a path alone in a spec means a bot of this kind."""
        return None

    def completed(self, term: Term, try_out: TryOut) -> Term:
        """A term from a spec, with its code read and anything filled in that arena finds out."""
        return term

    def files(self, term: Term) -> Iterable[str]:
        """The source files, an edit to which makes it another player."""
        raise NotImplementedError

    def modules(self, term: Term) -> Iterable[str]:
        """What may name code without naming its file, as `bot` does in `python3 -m bot`."""
        return ()

    def sources(self, term: Term) -> dict[str, str]:
        hashes = {}
        for path in (folder_of(term) / file for file in self.files(term)):
            with suppress(OSError):
                hashes[path.name] = short_hash(path.read_bytes())
        return hashes


def on_disk(player: Player) -> list[Term]:
    """Its bots, but for those whose code travels after all."""
    terms = player.walk()
    return [term for term in terms if isinstance(term.definition, Bot) and not term.definition.code]


def is_called_by_name(term: Term) -> bool:
    """Did its spec name the kind of bot, and not just a file?"""
    return term.label.removeprefix(BUILT_IN_PREFIX) == term.definition.name


def folder_of(term: Term) -> Path:
    return Path(term.arguments.get("cwd", ""))


def relocated(term: Term, place: Callable[[Path], object]) -> Term:
    """A bot with its folder as `place` gives it. Any other term is left as it is."""
    is_bot = isinstance(term.definition, Bot)
    return term.with_arguments({"cwd": str(place(folder_of(term)))}) if is_bot else term
