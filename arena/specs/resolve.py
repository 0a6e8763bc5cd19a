"""Give a parsed spec its meaning: look up its names, and check its arguments."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from arena.engine.watch import Watch
from arena.errors import ArenaError, shorten, suggestion
from arena.outside.bots import Bot, FileReference, Implied, Settle, TryOut, relocated
from arena.outside.evaluators.utility import Evaluator
from arena.outside.plugins.code import Source
from arena.outside.plugins.definitions import Definitions, definitions_in
from arena.players.evaluation.utility import sum_of
from arena.players.files import takes_file
from arena.players.parameters import Setting, tunable
from arena.players.player import BUILT_IN_PREFIX, Definition, Player, Term
from arena.players.steps import takes_player, takes_utility
from arena.specs import discovery, saved
from arena.specs.built_ins import BOTS
from arena.specs.discovery import LoadFile, names_in
from arena.specs.names import Names
from arena.specs.syntax import FUNCTION_NAME, Call, Calls, is_bare_path, parse
from arena.support.paths import is_file, locate
from arena.support.reading import PYTHON_SUFFIXES

MAX_STEPS = 1_000
MAX_SAVED_DEPTH = 5
NOTHING_IMPLIED = Implied([], {})


@dataclass(frozen=True)
class Written:
    """A spec from a file, whose paths are relative to that file's folder."""

    text: str
    base: Path
    place: str  # the file and the line, for a message

    def __str__(self) -> str:
        return self.text


class BuiltIn(str):
    """A spec of arena's own, such as a default. Its names mean the built-ins in any folder."""


Spec = str | Path | Player | Definition | Written


def player(spec: Spec) -> Player:
    """The player that a spec, a saved file or a decorated function stands for."""
    return Resolver.of().player(spec)


def _try_out_here(settle: Settle, term: Term) -> Any:
    return settle(Watch(), term, None)


@dataclass(frozen=True)
class Resolver:
    """Reads specs whose paths are relative to `base`."""

    names: Names
    try_out: TryOut
    base: Path = Path()
    built_ins_win: bool = False  # over plug-ins of their names
    saved_depth: int = 0  # how many saved players this spec is inside

    @classmethod
    def of(cls, load: LoadFile = definitions_in, try_out: TryOut = _try_out_here) -> "Resolver":
        """`load` runs a plug-in file, and `try_out` a bot's code. Or they have it done."""
        return cls(Names(cache(load)), try_out)

    def within(self, base: Path) -> "Resolver":
        return replace(self, base=base)

    def player(self, spec: Spec) -> Player:
        players = self.players(spec)
        if len(players) > 1:
            raise ArenaError(f"{spec} is a grid of {len(players)} players: only a run takes one")
        return players[0]

    def players(self, spec: Spec) -> list[Player]:
        """One player, or each player of a grid."""
        if isinstance(spec, Definition | Term):
            return [_playing(spec.bind((), {}) if isinstance(spec, Definition) else spec)]
        if isinstance(spec, Player):
            return [spec]
        if isinstance(spec, Written):
            with _written_in(spec.place):
                return self.within(spec.base).players(spec.text)
        if isinstance(spec, str | Path):
            reader = replace(self, built_ins_win=True) if isinstance(spec, BuiltIn) else self
            return [reader._chain(chain) for chain in parse(str(spec))]
        advice = "put @arena.strategy on it" if callable(spec) else "give a spec such as 'medium'"
        raise ArenaError(f"{shorten(spec)} is not a player: {advice}")

    def _chain(self, chain: Calls) -> Player:
        first, *rest = (_playing(self._term(call)) for call in chain.calls)
        chained = sum(rest, first)
        if sum(1 for _ in zip(chained.walk(), range(MAX_STEPS + 1), strict=False)) > MAX_STEPS:
            raise ArenaError(f"a player may have {MAX_STEPS:,} steps, and no more")
        return chained

    def _term(self, call: Call, is_utility: bool = False) -> Term:
        if call.quoted and not call.name.isidentifier() and is_utility:
            definition, implied = self._utility_in(call.name), NOTHING_IMPLIED
        elif call.quoted and not call.name.isidentifier():
            definition, implied = self._in_file(call.name, _split(call)[1])
        else:
            definition, implied = self.names.meaning(call.name, self.built_ins_win), NOTHING_IMPLIED
        values, keywords = _split(call)
        values, keywords = implied.values + values, implied.keywords | keywords
        places = list(definition.parameters) + [""] * len(values)
        term = definition.bind(
            tuple(self._value(definition, *pair) for pair in zip(places, values, strict=False)),
            {name: self._value(definition, name, value) for name, value in keywords.items()},
        )
        if call.quoted or call.name.startswith(BUILT_IN_PREFIX):
            term = replace(term, label=call.name)
        if self.base.resolve() != Path.cwd():
            term = relocated(term, lambda folder: (self.base / folder).resolve())
        if isinstance(definition, Bot | Evaluator):
            return definition.completed(term, self.try_out)
        return term

    def _value(self, definition: Definition, name: str, node: Any) -> Any:
        if isinstance(node, tuple):
            return tuple(self._value(definition, "", item) for item in node)
        if not isinstance(node, Calls):
            return node
        parameter = definition.parameters.get(name.lower())
        wants = parameter.check if isinstance(parameter, Setting) else None
        call = node.calls[0]
        if wants is takes_utility:
            return self._utility(node)
        if wants is takes_player:
            return self._chain(node)
        if len(node.calls) == 1 and not call.arguments:
            return locate(self.base, call.name) if wants is takes_file else call.name
        if len(node.calls) == 1 and call.name.lower() == "tunable":
            values, keywords = _split(call)
            with suppress(TypeError):
                return tunable(*values, **keywords)
            raise ArenaError("write tunable(default, low, high), and add log=True if you like")
        raise ArenaError(f"{definition.name} cannot take a player as {name or 'an argument'}")

    def _utility(self, calls: Calls) -> Term | Player:
        """One utility, or a sum. A player is passed on, for the parameter to refuse."""
        first, *rest = (self._term(call, is_utility=True) for call in calls.calls)
        if not first.definition.is_utility:
            return Player((first, *rest))
        return sum_of([first, *rest]) if rest else first

    def _in_file(self, reference: str, keywords: Collection[str]) -> tuple[Definition, Implied]:
        """What a path stands for: a saved player, a plug-in, or else a kind of bot."""
        if reference.lower().endswith(".toml"):
            return self._saved(self._locate(reference)), NOTHING_IMPLIED
        file, name = _file_and_name(reference)
        kinds = [kind for kind in BOTS if file.lower().endswith(kind.suffixes)]
        if not kinds:
            forms = "FILE.py:function, FILE.js:function nor a .toml player"
            raise ArenaError(f"{shorten(reference)} is neither {forms}")
        path = self._locate(file)
        source = Source.read(path) if file.lower().endswith(PYTHON_SUFFIXES) else None
        if source and (plug_in := self._plug_in(source, file, name)):
            return plug_in, NOTHING_IMPLIED
        found = FileReference(file, name, path, source, keywords)
        return next((kind, implied) for kind in kinds if (implied := kind.recognise(found)))

    def _utility_in(self, reference: str) -> Definition:
        """A plug-in, or else an ordinary function."""
        file, name = _file_and_name(reference)
        if not file.lower().endswith(PYTHON_SUFFIXES):
            raise ArenaError(f"a utility in a file is FILE.py:NAME, and not {shorten(reference)}")
        source = Source.read(self._locate(file))
        found = self._plug_ins_in(source, name)
        if name:
            return found.get(name) or Evaluator.named(source, name)
        utilities = [each for each in found.values() if each.is_utility]
        if len(utilities) != 1:
            raise ArenaError(f"say which function of {file} is the utility, as in {file}:evaluate")
        return utilities[0]

    def _plug_in(self, source: Source, file: str, name: str) -> Definition | None:
        found = self._plug_ins_in(source, name)
        if found and not name:
            return discovery.only_player(source, found)
        if found and name not in found and name not in names_in(source):
            raise ArenaError(f"{file} has no strategy or utility {name}: {suggestion(name, found)}")
        return found.get(name)

    def _plug_ins_in(self, source: Source, name: str) -> Definitions:
        """A script is not run as a plug-in is, since that would start its game."""
        return self.names.load(source) if discovery.may_be_plug_in(source, name) else {}

    def _locate(self, file: str) -> Path:
        path = locate(self.base, file)
        if re.search("[*?]", file) and not is_file(path):
            raise ArenaError(f"{file} is a pattern: only run and verify take one, as a whole spec")
        if re.search("[+(=]", file) and not is_file(path):
            raise ArenaError(f'there is no file {shorten(file)}: in a spec, put a path in "quotes"')
        return path

    def _saved(self, path: Path) -> Definition:
        if self.saved_depth >= MAX_SAVED_DEPTH:
            raise ArenaError(f"{path} names a saved player that leads back to itself")
        spec, sources = saved.read(path)
        # A saved player has its plug-ins by their paths, so a bare name there is a built-in's.
        inside = replace(self, base=path.parent, built_ins_win=True)
        with _written_in(str(path)):
            body = replace(inside, saved_depth=self.saved_depth + 1).player(spec)
        saved.warn_of_changes(path, sources, body)
        return Definition(path.stem, body=body)


@contextmanager
def _written_in(place: str) -> Iterator[None]:
    try:
        yield
    except ArenaError as error:
        error.args = (f"{place}: {str(error).removeprefix(f'{place}: ')}",)
        raise


def _file_and_name(reference: str) -> tuple[str, str]:
    file, colon, name = reference.rpartition(":")
    is_name = colon and re.fullmatch(FUNCTION_NAME, name) and not is_bare_path(name)
    return (file, name) if is_name else (reference, "")


def _split(call: Call) -> tuple[list[Any], dict[str, Any]]:
    names = [name for name, _ in call.arguments if name]
    if len(set(names)) < len(names):
        raise ArenaError(f"{call.name} was given {max(names, key=names.count)} twice")
    keywords = {name: value for name, value in call.arguments if name}
    return [value for name, value in call.arguments if not name], keywords


def _playing(term: Term) -> Player:
    if term.definition.is_utility:
        name = term.definition.name
        raise ArenaError(f"{name} is a utility, not a player: try minimax(depth=2, utility={name})")
    return Player((term,))
