"""Outside code as a step. Unlike a plug-in, it does not travel: its files stay on the disk."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from arena.files import short_hash
from arena.players.player import Player, Term
from arena.players.steps import Step

# Other files that a command names may be logs, which change from run to run.
SOURCE_SUFFIXES = ".awk .go .jar .java .jl .js .lua .mjs .php .pl .py .r .rb .sh .tcl .ts".split()  # noqa: SIM905


class Bot(Step):
    """Each kind has a `plan`, a `check` that it can run, and `files` that start from its `cwd`."""

    is_users_code = True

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


def folder_of(term: Term) -> Path:
    return Path(term.arguments.get("cwd", ""))


def relocated(term: Term, place: Callable[[Path], object]) -> Term:
    """A bot with its folder as `place` gives it. Any other term is left as it is."""
    is_bot = isinstance(term.definition, Bot)
    return term.with_arguments({"cwd": str(place(folder_of(term)))}) if is_bot else term
