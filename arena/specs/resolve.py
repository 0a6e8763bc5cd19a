"""Give a parsed spec its meaning: look up its names, and check its arguments."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from arena.bots import folder_of, relocated
from arena.bots.connectx import connectx, is_agent, with_code
from arena.bots.functions import step as functions
from arena.bots.functions.python import PlainCode
from arena.bots.functions.step import Settle, function
from arena.engine.watch import Watch
from arena.errors import ArenaError, shorten, suggestion
from arena.files import is_file, locate
from arena.game.board import Game
from arena.notices import notice
from arena.players.decorators import defined_here
from arena.players.exports import exports
from arena.players.parameters import Setting, tunable
from arena.players.player import Definition, Player, Term
from arena.players.steps import takes_player, takes_utility
from arena.plugins.code import Source, loading
from arena.specs import discovery, saved
from arena.specs.discovery import Loader, built_ins, names_in
from arena.specs.syntax import Call, Chain, parse

MAX_STEPS = 1_000
MAX_SAVED_DEPTH = 5
_SPELLINGS = {"center": "centre"}


@dataclass(frozen=True)
class Written:
    """A spec from a file, whose paths are relative to that file's folder."""

    text: str
    base: Path
    place: str  # the file and the line, for a message

    def __str__(self) -> str:
        return self.text


Spec = str | Path | Player | Definition | Written


def player(spec: Spec) -> Player:
    """The player that a spec, a saved file or a decorated function stands for."""
    return Resolver().player(spec)


def _settle_here(term: Term) -> Term:
    return functions.settle(Watch(), term, Game("3x3"))


class Resolver:
    """Reads specs whose paths are relative to `base`.

    `load` runs a plug-in file, and `settle` tries an ordinary function out. Or they have it done.
    """

    def __init__(
        self,
        load: Loader = exports,
        settle: Settle = _settle_here,
        base: Path = Path(),
        depth: int = 0,
    ) -> None:
        self.load: Loader = cache(load)
        self._settle, self._base, self._depth = settle, base, depth

    def within(self, base: Path) -> "Resolver":
        return Resolver(self.load, self._settle, base)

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
            return [self._chain(chain) for chain in parse(str(spec))]
        advice = "put @arena.strategy on it" if callable(spec) else "give a spec such as 'medium'"
        raise ArenaError(f"{shorten(spec)} is not a player: {advice}")

    def _chain(self, chain: Chain) -> Player:
        first, *rest = (_playing(self._term(call)) for call in chain.calls)
        chained = sum(rest, first)
        if sum(1 for _ in zip(chained.walk(), range(MAX_STEPS + 1), strict=False)) > MAX_STEPS:
            raise ArenaError(f"a player may have {MAX_STEPS:,} steps, and no more")
        return chained

    def _term(self, call: Call) -> Term:
        definition = self._in_file(call.name) if call.quoted else self._named(call.name)
        values, keywords = _split(call)
        if definition is function and call.name != function.name and call.quoted:
            values.insert(0, call.name)
        if is_recognised := definition is connectx and call.name != connectx.name and call.quoted:
            file, name = _file_and_name(call.name)
            values, keywords = [file, *values], {"agent": name} | keywords if name else keywords
        places = list(definition.parameters) + [""] * len(values)
        term = definition.bind(
            tuple(self._value(definition, *pair) for pair in zip(places, values, strict=False)),
            {name: self._value(definition, name, value) for name, value in keywords.items()},
        )
        if self._base.resolve() != Path.cwd():
            term = relocated(term, lambda folder: (self._base / folder).resolve())
        if definition is function:
            term = self._with_convention(term)
        if definition is connectx:
            term = with_code(term)
        if is_recognised:
            notice(f"{call.name} is read as {term}")
        return replace(term, label=call.name) if call.quoted else term

    def _with_convention(self, term: Term) -> Term:
        file, name = functions.target_of(term)
        if functions.is_python(term):
            code = PlainCode(Source.read(locate(folder_of(term), file)), name)
            term = replace(term, definition=replace(function, code=code))
        settled = self._settle(term)
        if not functions.is_settled(term):
            notice(f"{file}:{name} is read as {settled}")
        return settled

    def _value(self, definition: Definition, name: str, node: Any) -> Any:
        if isinstance(node, tuple):
            return tuple(self._value(definition, "", item) for item in node)
        if not isinstance(node, Chain):
            return node
        parameter = definition.parameters.get(name.lower())
        wants = parameter.check if isinstance(parameter, Setting) else None
        call = node.calls[0]
        if wants is takes_utility and len(node.calls) == 1:
            term = self._term(call)
            return term if term.definition.is_utility else Player((term,))
        if wants in (takes_player, takes_utility):
            return self._chain(node)
        if len(node.calls) == 1 and not call.arguments:
            return call.name
        if len(node.calls) == 1 and call.name.lower() == "tunable":
            values, keywords = _split(call)
            with suppress(TypeError):
                return tunable(*values, **keywords)
            raise ArenaError("write tunable(default, low, high), and add log=True if you like")
        raise ArenaError(f"{definition.name} cannot take a player as {name or 'an argument'}")

    def _named(self, name: str) -> Definition:
        built_in = built_ins().get(_SPELLINGS.get(name.lower(), name.lower()))
        if built_in and not built_in.yields:
            return built_in
        sources = []
        for path in discovery.users_files():
            with suppress(ArenaError):  # a file that cannot be read defines nothing
                sources.append(Source.read(path))
        own = self._users(name, sources)
        if own and built_in:
            notice(f"{name} means your plug-in. To play the built-in of that name, rename yours.")
        if definition := own or built_in:
            return definition
        for source in sources:
            if name in names_in(source):
                advice = f"add @strategy to it, or write strategies/{source.path.name}:{name}"
                raise ArenaError(f"{name} in {source.path.name} is no player: {advice}")
        decorated = (name for source in sources for name in discovery.decorated_in(source))
        known = {*built_ins(), *defined_here, *decorated}
        raise ArenaError(f"unknown name {name[:80]}: {suggestion(name, known)}")

    def _users(self, name: str, sources: list[Source]) -> Definition | None:
        own = getattr(loading.get(), name, None)
        if isinstance(own, Definition) and not own.yields:
            return own  # a plug-in file names one of its own functions
        if definition := self._in_sources(name, sources):
            if name in defined_here:
                notice(f"{name} means the one in ./strategies. To play yours, pass the function.")
            return definition
        return defined_here.get(name)

    def _in_sources(self, name: str, sources: list[Source]) -> Definition | None:
        """Run only the files that mention the name, so that a broken one stops nobody else."""
        found: list[tuple[Source, Definition]] = []
        errors = []
        for source in sources:
            if name.lower() in map(str.lower, names_in(source)):
                try:
                    named = self.load(source).values()
                    found += [(source, d) for d in named if d.name.lower() == name.lower()]
                except ArenaError as error:
                    errors.append(error)
        found = [pair for pair in found if pair[1].name == name] or found
        if len(found) > 1:
            files = " and ".join(source.path.name for source, _ in found)
            raise ArenaError(f"{name} is in both {files}: rename one, or write FILE.py:{name}")
        if errors and not found:
            raise errors[0]
        return found[0][1] if found else None

    def _in_file(self, reference: str) -> Definition:
        if reference.lower().endswith(".toml"):
            return self._saved(self._locate(reference))
        file, name = _file_and_name(reference)
        if reference.isidentifier():
            return self._named(reference)
        if not file.lower().endswith(functions.SUFFIXES):
            forms = "FILE.py:function, FILE.js:function nor a .toml player"
            raise ArenaError(f"{shorten(reference)} is neither {forms}")
        path = self._locate(file)
        if not file.lower().endswith(".py"):
            if not name:
                raise ArenaError(f"say which function of {file} plays, as in {file}:bestMove")
            return function
        source = Source.read(path)
        found = self.load(source)
        if name and name not in found and found and name not in names_in(source):
            raise ArenaError(f"{file} has no strategy or utility {name}: {suggestion(name, found)}")
        if (name not in found if name else not found) and is_agent(source, name):
            return connectx
        return found.get(name, function) if name else discovery.only_player(source, found)

    def _locate(self, file: str) -> Path:
        path = locate(self._base, file)
        if re.search("[*?]", file) and not is_file(path):
            raise ArenaError(f"{file} is a pattern: only run and verify take one, as a whole spec")
        if re.search("[+(=]", file) and not is_file(path):
            raise ArenaError(f'there is no file {shorten(file)}: in a spec, put a path in "quotes"')
        return path

    def _saved(self, path: Path) -> Definition:
        if self._depth >= MAX_SAVED_DEPTH:
            raise ArenaError(f"{path} names a saved player that leads back to itself")
        spec, sources = saved.read(path)
        with _written_in(str(path)):
            body = Resolver(self.load, self._settle, path.parent, self._depth + 1).player(spec)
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
    return (file, name) if colon and name.isidentifier() else (reference, "")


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
