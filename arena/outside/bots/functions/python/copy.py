"""One copy of a Python bot: its function, the instances that arena makes, and its variables."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import reduce
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from arena.errors import Unreadable, suggestion
from arena.outside.bots.functions.wiring import (
    BOARD,
    GLOBAL,
    OF_THE_INSTANCE,
    Inputs,
    Signature,
    Signatures,
    Wiring,
)
from arena.outside.scripts.running import Script, Variables


class Copy:
    def __init__(self, script: Script, modules: list[Variables], name: str) -> None:
        """`name` is a function's, or that of a class or an object and then its method's."""
        self._script = script
        self.modules, (*owners, self._method) = modules, name.split(".")
        try:
            self._owner: Any = reduce(getattr, owners, SimpleNamespace(**modules[0]))
            self.function = getattr(self._owner, self._method)
        except AttributeError:
            self.function = None
        if not callable(self.function) or isinstance(self.function, type):
            file, advice = Path(modules[0]["__file__"]).name, suggestion(name, _names(modules[0]))
            raise Unreadable(f"{file} has no function {name}: {advice}")
        is_method = inspect.isfunction(inspect.getattr_static(self._owner, self._method, None))
        self._class = self._owner if isinstance(self._owner, type) and is_method else None
        self._object = self._owner if owners else None
        self.variables: Variables = getattr(inspect.unwrap(self.function), "__globals__", {})
        self.instances: dict[str, Any] = {}  # by their arguments. Each lasts for a game.
        self.reach = SimpleNamespace(owner=self._object, instances=self.instances)

    def signatures(self, wiring: Wiring) -> Signatures:
        function = _signature(self.function, wiring.keywords, skipped=bool(self._class))
        board_class = self._board_class(wiring)
        return Signatures(
            function,
            _signature(self._class) if self._class else None,
            _signature(board_class) if board_class else None,
        )

    def stage(self, wiring: Wiring, inputs: Inputs) -> "Stage":
        """Make or find the objects of one call, and set their variables."""
        holder, passed = None, inputs.board
        if board_class := self._board_class(wiring):
            holder = passed = self._made(board_class, inputs.board_class, inputs.board)
        stage = Stage(self.modules, wiring.board_in, inputs.board, holder)
        if holder is not None and BOARD not in inputs.board_class.values():
            stage.show_board()
        stage.instance = self._instance(inputs.constructor, passed)
        if wiring.board_in and holder is None:
            stage.show_board()
        for name, value in inputs.variables.items():
            stage.set(name, stage.passed if value is BOARD else value)
        stage.function = getattr(stage.instance, self._method) if self._class else self.function
        return stage

    def _instance(self, arguments: Mapping[str, Any], board: Any) -> Any:
        if not self._class:
            return self._object
        if any(value is BOARD for value in arguments.values()):
            return self._made(self._class, arguments, board)
        if (key := repr(arguments)) not in self.instances:
            self.instances[key] = self._made(self._class, arguments, board)
        return self.instances[key]

    def _made(self, kind: type, arguments: Mapping[str, Any], board: Any) -> Any:
        keywords = {name: board if value is BOARD else value for name, value in arguments.items()}
        return self._script.instance_of(kind, keywords)

    def _board_class(self, wiring: Wiring) -> type | None:
        name = wiring.board_in.partition(".")[0]
        found = next((module[name] for module in self.modules if name in module), None)
        return found if isinstance(found, type) and found is not self._owner else None


class Stage:
    """All that one call can see."""

    function: Callable[..., Any]

    def __init__(self, modules: list[Variables], board_in: str, board: Any, holder: Any) -> None:
        self._modules, self._board_in, self._holder = modules, board_in, holder
        self._board = board
        self.instance: Any = None

    @property
    def passed(self) -> Any:
        """What the function gets as its board argument."""
        return self.board() if self._holder is None else self._holder

    def board(self) -> Any:
        return self.get(self._board_in) if self._board_in else self._board

    def show_board(self) -> None:
        """Fill the bot's own board in place if possible, as other names may refer to it."""
        old, new = None, self._board
        with suppress(AttributeError, KeyError):
            old = self.board()
        if isinstance(old, list) and isinstance(new, list):
            old[:] = new
        elif isinstance(old, dict) and isinstance(new, dict):
            old.update(new)
        elif isinstance(old, np.ndarray) and old.shape == getattr(new, "shape", None):
            old[...] = new
        else:
            self.set(self._board_in, new)

    def get(self, variable: str) -> Any:
        [holder, *_], name = self._holders(variable)
        return _part(holder, name)

    def set(self, variable: str, value: Any) -> None:
        holders, name = self._holders(variable)
        for holder in holders:
            if isinstance(holder, dict):
                holder[name] = value
            else:
                setattr(holder, name, value)

    def _holders(self, variable: str) -> tuple[list[Any], str]:
        """The objects or the modules that have it, and its name in them."""
        first, *rest = variable.split(".")
        objects = [each for each in (self._holder, self.instance) if each is not None]
        if first in OF_THE_INSTANCE:
            holders, path = [self.instance], rest
        elif first == GLOBAL:
            holders, path = self._modules_with(rest[0]) or self._modules[:1], rest
        elif named := [each for each in objects if rest and type(each).__name__ == first]:
            holders, path = named, rest
        else:
            holders = [each for each in objects if first in dir(each)] or self._modules_with(first)
            holders, path = holders or objects[-1:] or self._modules[:1], [first, *rest]
        return [reduce(_part, path[:-1], each) for each in holders], path[-1]

    def _modules_with(self, name: str) -> list[Any]:
        """The first module that has this name, and those that have imported it from there."""
        having = [module for module in self._modules if name in module]
        return [module for module in having if module[name] is having[0][name]]


def _part(holder: Any, name: str) -> Any:
    return holder[name] if isinstance(holder, dict) else getattr(holder, name)


def _signature(function: Any, keywords: Mapping[str, Any] = {}, skipped: int = 0) -> Signature:
    """A function with `**kwargs` counts as having these `keywords` for parameters."""
    parameters = list(inspect.signature(function).parameters.values())[skipped:]
    names = [p.name for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    if any(p.kind == p.VAR_KEYWORD for p in parameters):
        names += keywords
    positional = (p for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD)
    return Signature(names, [p.name for p in positional if p.default is p.empty])


def _names(variables: Variables) -> list[str]:
    """Of the file's functions and methods."""
    names = [name for name, value in variables.items() if inspect.isfunction(value)]
    for name, value in variables.items():
        if isinstance(value, type) and value.__module__ == variables["__name__"]:
            methods = inspect.getmembers(value, inspect.isfunction)
            names += [f"{name}.{method}" for method, _ in methods if not method.startswith("__")]
    return names
