"""What an evaluator takes: its inputs, and the parameters and variables that a spec can set."""

import ast
import inspect
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import takewhile
from numbers import Real
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.outside.bots import DEPTH
from arena.outside.bots.functions.source.outline import Outline, inside, text_of
from arena.outside.plugins.code import Source
from arena.players.parameters import Parameter, Setting, default_of, has_tunable, parameter_for
from arena.players.tables import as_tuples, entries, held_like
from arena.support.notices import notice_once

REQUIRED = inspect.Parameter.empty
_BOARD = re.compile(r"board|state|grid|cells|squares|field|position|^(pos|b)$")
_OPPONENT = re.compile(r"(opp|enemy|rival|human|other|them|adv)\w*")
_MARK = re.compile(r"(\w+_)?(player|mark|symbol|letter|side|colou?r|token|piece|turn)|me|who|ai")
_NO_MARK = re.compile(rf"{DEPTH}|weight|max|size|rows|cols|columns|width|height|^[knw]$")


@dataclass(frozen=True)
class Signature:
    roles: tuple[str, ...]  # of its first parameters: "board", "mark" or "opponent"
    defaults: dict[str, Any]  # of the others, where they are numbers or there are none
    variables: dict[str, Any]  # of its file, that are weights

    @classmethod
    def of(cls, function: Any, source: Source, given: Collection[str]) -> "Signature":
        """A variable is a weight if it has a tunable, or if it is `given` in the spec."""
        parameters = inspect.signature(function).parameters.values()
        named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        first = takewhile(lambda p: p.kind != p.KEYWORD_ONLY and p.name not in given, named)
        roles = _roles(list(first))
        if "board" not in roles:
            raise ArenaError(f"{function.__name__} takes no board, so it cannot be a utility")
        defaults = {p.name: _if_numbers(p.default) for p in named[len(roles) :]}
        variables = {
            name: value
            for name, value in _variables(function, source).items()
            if name not in defaults
            if any(has_tunable(v) or part in given for part, v in _parts(name, value).items())
        }
        _check_unused_at_load(source, variables)
        return cls(roles, defaults, variables)

    def parameters(self) -> dict[str, Parameter]:
        wholes = (self.defaults | self.variables).items()
        parts = {part: v for name, whole in wholes for part, v in _parts(name, whole).items()}
        return {name: _parameter(default) for name, default in parts.items()}

    def assembled(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The parameters and variables that these values set, in the shapes of the file's own."""
        found = {}
        for name, whole in (self.defaults | self.variables).items():
            parts = _parts(name, whole)
            own = [held_like(v, values.get(part, default_of(v))) for part, v in parts.items()]
            if values.keys() & parts.keys():
                is_dict = isinstance(whole, dict)
                found[name] = dict(zip(whole, own, strict=True)) if is_dict else own[0]
        return found


def _roles(parameters: list[inspect.Parameter]) -> tuple[str, ...]:
    """The board comes first, unless only the second is named like one."""
    names = [each.name.lower() for each in parameters]
    board = int([bool(_BOARD.search(name)) for name in names[:2]] == [False, True])
    roles: list[str] = []
    for place, (name, each) in enumerate(zip(names, parameters, strict=True)):
        if place == board:
            role = "board"
        elif _is_a_mark(name, each.default):
            role = "opponent" if _OPPONENT.fullmatch(name) else "mark"
        else:
            break
        if role in roles:
            break
        roles.append(role)
    return tuple(roles)


def _is_a_mark(name: str, default: Any) -> bool:
    if default is REQUIRED:
        return not _NO_MARK.search(name)
    return bool(_MARK.fullmatch(name)) and type(default) in (str, int, type(None))


def _parts(name: str, value: Any) -> dict[str, Any]:
    """A spec has no dict, so each entry is a parameter, such as WEIGHTS_three."""
    if not isinstance(value, dict):
        return {name: value}
    return {re.sub(r"\W", "_", f"{name}_{key}"): item for key, item in value.items()}


def _parameter(default: Any) -> Parameter:
    if (tunable := parameter_for(default)) is not None:
        return tunable
    if default is REQUIRED:
        return Setting(required=True)
    return Setting(default=as_tuples(default))


def _if_numbers(value: Any) -> Any:
    """None, unless it is a number or a tunable, or a table or a dict of those."""
    parts = _parts("", value)
    numbers = [default_of(entry) for part in parts.values() for entry in entries(part)]
    are_numbers = numbers and all(isinstance(n, Real) and abs(float(n)) < 2**63 for n in numbers)
    are_named_apart = not isinstance(value, dict) or len(parts) == len(value)
    return value if (are_numbers and are_named_apart) or value is REQUIRED else None


def _variables(function: Any, source: Source) -> dict[str, Any]:
    """The variables of its file that hold numbers, and that the function or a helper reads."""
    outline = Outline(source.text, is_python=True)
    nodes = (node for each in outline.reach(function.__name__) for node in inside(each))
    used = {text_of(node) for node in nodes if node.type == "identifier"}
    names = [name for name in outline.assignments if name in used]
    values = {name: _if_numbers(inspect.unwrap(function).__globals__.get(name)) for name in names}
    return {name: value for name, value in values.items() if value is not None}


def _check_unused_at_load(source: Source, variables: Collection[str]) -> None:
    """A table that is worked out from a weight as the file loads would not follow the tuner."""
    statements = ast.parse(source.text).body if variables else []
    functions = {each.name: each for each in statements if isinstance(each, ast.FunctionDef)}
    for statement in statements:
        if isinstance(statement, ast.FunctionDef):
            nodes: list[ast.AST] = [statement.args]
        elif isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.For):
            nodes = [statement]
        else:
            continue
        for node in nodes:  # which grows
            names = _names_read(node)
            if used := sorted(names.intersection(variables)):
                raise ArenaError(
                    f"line {statement.lineno} of {source.path.name} uses {used[0]} as the file "
                    "loads, so another value would not reach it: move that line into a function"
                )
            called = (functions[name] for name in sorted(names & functions.keys()))
            nodes += [each for each in called if each not in nodes]


def tell_of_stray_tunables(name: str, source: Source) -> None:
    """Point out each tunable that is neither a default of the function nor in a variable of its
    file, as no spec can set it."""
    reached = Outline(source.text, is_python=True).names_reached(name)
    places: list[tuple[Path, ast.AST]] = [(h.path, ast.parse(h.text)) for h in source.helpers]
    for statement in ast.parse(source.text).body:
        if isinstance(statement, ast.FunctionDef) and statement.name in reached:
            parts = statement.body if statement.name == name else [statement]
            places += [(source.path, part) for part in parts]
    for file, code in places:
        for call in (node for node in ast.walk(code) if isinstance(node, ast.Call)):
            if ast.unparse(call.func) in ("tunable", "arena.tunable"):
                notice_once(
                    f"The tunable on line {call.lineno} of {file.name} keeps its default. To "
                    f"tune it, name it at the top of {source.path.name}, as in "
                    f"WEIGHT = {ast.unparse(call)}"
                )


def _names_read(code: ast.AST) -> set[str]:
    names = (node for node in ast.walk(code) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Load)}
