"""Run a plug-in file, and describe what it defines."""

from dataclasses import replace
from types import ModuleType
from typing import Any

from arena.errors import ArenaError
from arena.outside.plugins.answers import describe_load_error
from arena.outside.plugins.code import ChainCode, FileCode, Source, run_source
from arena.outside.plugins.live import LiveCode
from arena.players.player import Definition, Player, Term, as_typed
from arena.support.streams import prints_diverted, without_input

Definitions = dict[str, Definition]


def definitions_in(source: Source) -> Definitions:
    """The file's functions and named chains, which can be sent on without running it again."""
    try:
        with prints_diverted, without_input():
            module = run_source(source, "")
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        cause = describe_load_error(error)
        raise ArenaError(f"{source.path.name} fails to load: {cause}") from None
    values = dict(vars(module))
    own: dict[Definition, Definition] = {}
    for name, value in values.items():
        if _is_defined_in(module, value) and value not in own:
            own[value] = replace(value, name=name, code=FileCode(source, name))
    found = {definition.name: definition for definition in own.values()}
    for name, value in values.items():
        if isinstance(value, Player):
            code, doc = FileCode(source, name), value.write(as_typed)
            body = _without_live_code(value, code, own)
            found[name] = Definition(name, doc, code=code, body=body)
    return found


def _without_live_code(chain: Player, code: FileCode, own: dict[Definition, Definition]) -> Player:
    """A pickled function would miss the file's helpers, so have each worker run the file."""
    places = {term.definition: place for place, term in enumerate(chain.walk())}

    def convert(value: Any) -> Any:
        if isinstance(value, Player):
            return Player(tuple(map(convert, value.steps)))
        if not isinstance(value, Term):
            return value
        definition = own.get(value.definition, value.definition)
        if isinstance(definition.code, LiveCode):
            definition = replace(definition, code=ChainCode(code, places[definition]))
        arguments = {name: convert(item) for name, item in value.arguments.items()}
        return Term(definition, arguments, value.label)

    converted: Player = convert(chain)
    return converted


def _is_defined_in(module: ModuleType, value: object) -> bool:
    code = value.code if isinstance(value, Definition) else None
    return isinstance(code, LiveCode) and code.function.__module__ == module.__name__
