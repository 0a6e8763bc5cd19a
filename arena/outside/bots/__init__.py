"""Outside code as a step. Unlike a plug-in, it does not travel: its files stay on the disk."""

import re
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from arena.engine.plan import Session, StepPlan
from arena.engine.watch import Watch
from arena.game.board import Game
from arena.outside.mentions import named_by_files
from arena.outside.plugins.code import Source
from arena.outside.plugins.imports import IMPORTS
from arena.players.player import BUILT_IN_PREFIX, Player, Seat, Term
from arena.players.steps import Step
from arena.support.formats import short_hash
from arena.support.paths import locate

# Other files that a command names may be logs, which change from run to run.
SOURCE_SUFFIXES = ".awk .go .jar .java .jl .js .lua .mjs .php .pl .py .r .rb .sh .tcl .ts".split()  # noqa: SIM905
DEPTH = r"depth|^ply$|plies|^d$"  # matches the name of a parameter that is a search's depth


class FileReference(NamedTuple):
    """FILE or FILE:NAME in a spec, where that is no plug-in."""

    file: str  # as it was written
    name: str
    path: Path
    source: Source | None  # if it is Python
    keywords: Collection[str]  # that the spec gives it


class Implied(NamedTuple):
    """The first arguments of a call that a FileReference stands for."""

    values: list[Any]
    keywords: dict[str, Any]


# Runs a user's code, to find out what its term leaves unsaid. The board may not be known yet.
Settle = Callable[[Watch, Term, Game | None], Any]
# Has that done for a term where it is safe, and on the board that suits.
TryOut = Callable[[Settle, Term], Any]


class Bot(Step):
    """A kind of bot. Each has a `session`, a `check` that it can run, and `files` in its `cwd`."""

    is_users_code = True
    suffixes: ClassVar[tuple[str, ...]] = ()  # of the files that it may recognise

    def session(self, term: Term, seat: Seat) -> Session:
        """What is told of each new game, and asked for each move."""
        raise NotImplementedError

    def plan(self, term: Term, seat: Seat) -> list[StepPlan]:
        with IMPORTS.only():  # in arena's working folder, and not in another player's
            return [StepPlan(self.session(term, seat), is_watched=True)]

    def recognise(self, reference: FileReference) -> Implied | None:
        """Its arguments, if a path alone in a spec means a bot of this kind."""
        return None

    def completed(self, term: Term, try_out: TryOut) -> Term:
        """A term from a spec, with its code read and anything filled in that arena finds out."""
        return term

    def files(self, term: Term) -> Iterable[str]:
        """The source files that its spec names. Their hashes are part of a run's identity."""
        raise NotImplementedError

    def own_files(self, term: Term) -> list[Path]:
        """Those, and all the helpers and data that they name."""
        folder = folder_of(term)
        return named_by_files((locate(folder, file) for file in self.files(term)), [folder])

    def is_weight(self, parameter: str) -> bool:
        """A keyword that goes to the bot's own code is one, unless it is named like a depth."""
        return parameter not in self.parameters and not re.search(DEPTH, parameter.lower())

    def title(self, term: Term) -> str:
        return " ".join(str(next(iter(term.arguments.values()))).split())

    def inline_code(self, term: Term) -> str:
        """Any that is in the spec itself."""
        return ""

    def hides_its_draws(self, term: Term) -> bool:
        """Could it use chance without arena's seeing that, and has nobody vouched for it?"""
        return False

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
