"""What a user's Python makes use of, as far as its code shows."""

import dis
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from arena.outside.plugins.code import ChainCode, FileCode, Source
from arena.outside.plugins.fingerprint import reachable
from arena.players.player import Player

_KNOWN = {"arena", "numpy", "__main__", *sys.stdlib_module_names}
_SET_NAMES = {"set", "frozenset", "hash", "__hash__", "keys"}  # a dict's keys act as a set


class Inventory(NamedTuple):
    names: frozenset[str]  # of variables and attributes. A set that is written out adds "set".
    libraries: frozenset[str]  # the packages that it uses, besides Python's own, NumPy and arena

    @property
    def may_use_hash_order(self) -> bool:
        """Could a set of strings, or a hash of one, decide anything? In a library, any could."""
        return bool(self.libraries or self.names & _SET_NAMES)


def inventory_of(players: Sequence[Player]) -> Inventory:
    """Of all their plug-ins, functions and agents. No file is run."""
    found = [_of_source(source) for player in players for source in sources_of(player)]
    for term in (term for player in players for term in player.walk()):
        code = term.definition.code
        if code and term.definition.is_users_code and not isinstance(code, FileCode | ChainCode):
            found.append(_of_function(code.load()))
    names = frozenset[str]().union(*(each.names for each in found))
    return Inventory(names, frozenset[str]().union(*(each.libraries for each in found)))


def sources_of(player: Player) -> list[Source]:
    codes = (term.definition.code for term in player.walk())
    files = (code.chain if isinstance(code, ChainCode) else code for code in codes)
    return list(dict.fromkeys(code.source for code in files if isinstance(code, FileCode)))


@lru_cache(maxsize=256)
def _of_source(source: Source) -> Inventory:
    codes: list[CodeType] = []
    for text in (source.text, *(helper.text for helper in source.helpers)):
        with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            codes += _nested(compile(text, source.path, "exec", dont_inherit=True))
    own = {helper.name.partition(".")[0] for helper in source.helpers}
    return _inventory(codes, [], own)


def _of_function(function: Any) -> Inventory:
    """For one that has no file of its own, such as a notebook's."""
    values = list(reachable(function))
    modules = [
        value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
        for value in values
    ]
    codes = [value for value in values if isinstance(value, CodeType)]
    used = [module for module in modules if isinstance(module, str)]
    found = _inventory(codes, used, {function.__module__.partition(".")[0]})
    names = {type(value).__name__ for value in values}  # such as that of a set that it holds
    names |= {module.partition(".")[0] for module in used}
    return found._replace(names=found.names | names)


def _inventory(codes: list[CodeType], modules: list[str], own: set[str]) -> Inventory:
    names, imported = set[str](), set(modules)
    for code in codes:
        names.update(code.co_names)
        for step in dis.get_instructions(code):
            if step.opname == "IMPORT_NAME":
                imported.add(step.argval)
            elif step.opname == "BUILD_SET" or isinstance(step.argval, frozenset):
                names.add("set")
    packages = {module.partition(".")[0] for module in imported}
    return Inventory(frozenset(names), frozenset(packages - _KNOWN - own - {""}))


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
