"""What a name in a spec means. In the user's own specs, the user's plug-in of that name wins."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from arena.errors import ArenaError, suggestion
from arena.outside.plugins.code import Source, loading
from arena.outside.plugins.decorators import defined_here
from arena.players.player import BUILT_IN_PREFIX, Definition, Player
from arena.specs.built_ins import BUILT_INS, built_in_named
from arena.specs.discovery import LoadFile, decorated_in, files_that_may_take, names_in, users_files
from arena.support.notices import notice


class Names:
    """`load` runs a plug-in file."""

    def __init__(self, load: LoadFile) -> None:
        self.load, self._announced = load, set[str]()

    def meaning(self, name: str, built_ins_win: bool) -> Definition:
        if name.startswith(BUILT_IN_PREFIX):
            return _only_built_in(name.removeprefix(BUILT_IN_PREFIX))
        if built_in := built_in_named(name):
            return built_in if built_ins_win else self._in_place_of(built_in, name) or built_in
        sources = list(_read(users_files()))
        mentioning = [each for each in sources if name.lower() in map(str.lower, names_in(each))]
        if own := self._users(name, mentioning, in_any_case=True):
            return own
        raise _unknown(name, sources)

    def _in_place_of(self, built_in: Definition, name: str) -> Definition | None:
        other_spelling = BUILT_IN_PREFIX + built_in.name
        try:
            own = self._users(name, _read(files_that_may_take(name)), in_any_case=False)
        except ArenaError as error:
            error.args = (f"{error}. If you mean the built-in {name}, write {other_spelling}",)
            raise
        if own and name not in self._announced:
            self._announced.add(name)
            notice(f"{name} means your plug-in. For the built-in, write {other_spelling}.")
        return own

    def _users(self, name: str, sources: Iterable[Source], in_any_case: bool) -> Definition | None:
        """The nearest one: in the file being run, in ./strategies, or else in this process."""
        if own := _in_file_being_run(name):
            return own
        if definition := self._in_sources(name, sources, in_any_case):
            if name in defined_here:
                notice(f"{name} means the one in ./strategies. To play yours, pass the function.")
            return definition
        return defined_here.get(name)

    def _in_sources(
        self, name: str, sources: Iterable[Source], in_any_case: bool
    ) -> Definition | None:
        found: list[tuple[Source, Definition]] = []
        errors = []
        for source in sources:
            try:
                named = self.load(source).values()
                found += [(source, each) for each in named if each.name.lower() == name.lower()]
            except ArenaError as error:
                errors.append(error)
        exact = [pair for pair in found if pair[1].name == name]
        if exact or not in_any_case:
            found = exact
        if len(found) > 1:
            files = " and ".join(source.path.name for source, _ in found)
            raise ArenaError(f"{name} is in both {files}: rename one, or write FILE.py:{name}")
        if errors and not found:
            raise errors[0]
        return found[0][1] if found else None


def _only_built_in(name: str) -> Definition:
    if built_in := built_in_named(name):
        return built_in
    raise ArenaError(f"there is no built-in {name[:80]}: {suggestion(name, BUILT_INS)}")


def _in_file_being_run(name: str) -> Definition | None:
    """A plug-in file may name what it has defined so far."""
    own = getattr(loading.get()[-1], name, None) if loading.get() else None
    if isinstance(own, Player):
        return Definition(name, body=own)
    return own if isinstance(own, Definition) and not own.built_in else None


def _read(paths: Iterable[Path]) -> Iterator[Source]:
    """But for the files that are being run: `medium = "medium" + mine` means the built-in."""
    running = {getattr(module, "__file__", None) for module in loading.get()}
    for path in paths:
        if str(path.resolve()) not in running:
            with suppress(ArenaError):  # a file that cannot be read defines nothing
                yield Source.read(path)


def _unknown(name: str, sources: list[Source]) -> ArenaError:
    for source in sources:
        if name in names_in(source):
            advice = f"add @strategy to it, or write strategies/{source.path.name}:{name}"
            return ArenaError(f"{name} in {source.path.name} is no player: {advice}")
    decorated = (each for source in sources for each in decorated_in(source))
    known = {*BUILT_INS, *defined_here, *decorated}
    return ArenaError(f"unknown name {name[:80]}: {suggestion(name, known)}")
