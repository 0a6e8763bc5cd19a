"""The utility that FILE.py:NAME stands for, where that is a function with no decorator."""

import inspect
import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, cast

from arena.engine.watch import Watch
from arena.errors import ArenaError, Unreadable
from arena.game.board import Game
from arena.outside import chance
from arena.outside.bots import TryOut
from arena.outside.bots.functions.python.function import PlainCode
from arena.outside.bots.functions.source.evidence import evidence_in
from arena.outside.bots.functions.source.outline import Outline
from arena.outside.bots.functions.step import among, takes_marks
from arena.outside.bots.functions.subject import GRACE_SECONDS
from arena.outside.bots.functions.trials.candidates import Candidates
from arena.outside.evaluators.detection import Detector, NoView, Score
from arena.outside.evaluators.signature import Signature, tell_of_stray_tunables
from arena.outside.evaluators.view import FORMS, View
from arena.outside.plugins import answers
from arena.outside.plugins.code import Source
from arena.outside.plugins.decorators import load
from arena.outside.plugins.imports import IMPORTS
from arena.outside.plugins.portable.call import Call
from arena.outside.plugins.whole_board import WholeBoard
from arena.players.literals import literal
from arena.players.parameters import Setting, Tunable, TunableTable
from arena.players.player import Term
from arena.players.tables import mapped
from arena.support.notices import notice
from arena.support.streams import silenced

VIEW = {"board": Setting(partial(among, FORMS)), "marks": Setting(takes_marks), "me": Setting()}
# If no board is known yet, it is tried on each of these in turn.
USUAL_BOARDS = "3x3", "4x4", "5x5", "connect4", "3x3x3", "4x4x4", "15x15k5", "19x19k5"


@dataclass(eq=False, repr=False)
class Evaluator(WholeBoard):
    kind = "evaluator"
    signature: Signature | None = None  # until its file has been run

    @classmethod
    def named(cls, source: Source, name: str) -> "Evaluator":
        return cls(name, parameters=VIEW, code=PlainCode(source, name))

    @property
    def takes_any_keyword(self) -> bool:  # type: ignore[override]
        return self.signature is None

    def completed(self, term: Term, try_out: TryOut) -> Term:
        """A term from a spec, with the function's parameters, and how it is shown a board."""
        settled: Term = try_out(_settle, term)
        if _view_of(term) != _view_of(settled):
            notice(f"{term.label} is read as {_only_view(settled)}")
        tell_of_stray_tunables(self.name, cast(PlainCode, self.code).source)
        return settled

    def call(self, term: Term, game: Game, owner: str | None = None) -> Call:
        assert self.signature
        values = self.signature.assembled(term.values(game))
        variables = {name: values.pop(name) for name in self.signature.variables}
        if owner is None or not variables:
            function = load(term, owner or "")
        else:  # a copy for these very weights, since the file may keep a cache
            function = load(term, f"{owner} {literal(variables)}")
            inspect.unwrap(function).__globals__.update(variables)
        inputs = View(*_view_of(term)).inputs(game, self.signature.roles)
        return Call.of(function, inputs, values, variables)

    def is_weight(self, parameter: str) -> bool:
        return parameter not in VIEW

    def assignments(self, term: Term, names: Sequence[str]) -> list[str]:
        assert self.signature
        values = self.signature.assembled({name: term.setting(name) for name in names})
        return [
            f"{name} = {literal(value, len(name))}"
            if name in self.signature.variables
            else f"{name}={literal(value, len(name))},"
            for name, value in values.items()
        ]

    def as_typed(self, term: Term) -> Term:
        return replace(term, arguments={k: v for k, v in term.arguments.items() if k not in VIEW})


def _view_of(term: Term) -> tuple[Any, ...]:
    return tuple(map(term.arguments.get, VIEW))


def _only_view(term: Term) -> str:
    """As its spec named it. It has single quotes, as a shell gets that spec in double ones."""
    arguments = {name: value for name, value in term.arguments.items() if name in VIEW}
    text = replace(term, arguments=arguments).write(lambda each: each)
    return text if "'" in text else text.replace('"', "'")


def _settle(watch: Watch, term: Term, game: Game | None) -> Term:
    code = cast(PlainCode, term.definition.code)
    with IMPORTS.only(), chance.ignored(), silenced():
        with watch.loading():
            function = code.copy_afresh().function
        signature = Signature.of(function, code.source, term.arguments.keys() - VIEW.keys())
        parameters = signature.parameters() | VIEW
        definition = replace(
            cast(Evaluator, term.definition), signature=signature, parameters=parameters
        )
        term = replace(definition.bind((), term.arguments), label=term.label)
        board, marks, me = _view_of(term)
        if marks and me not in (None, *marks[:2]):
            raise ArenaError(f"{code.name}'s me must be one of its two marks, not {me!r}")
        if board and marks and (me is not None or signature.roles != ("board",)):
            return term
        problems = []
        for each in [game] if game else map(Game, USUAL_BOARDS):
            try:
                return _with_view(term, _detector(watch, term, each).view())
            except NoView as problem:
                problems.append(problem)
                if problem.views[1:]:
                    break
    raise _question(term, next((each for each in problems[::-1] if each.views), problems[0]))


def _with_view(term: Term, view: View) -> Term:
    """The arguments are in one order, so that a player has one spec however it was given."""
    own = {name: value for name, value in term.arguments.items() if name not in VIEW}
    return replace(term, arguments=view.keywords() | own)


def _question(term: Term, problem: NoView) -> Unreadable:
    specs = "".join(f"\n  utility={_only_view(_with_view(term, view))}" for view in problem.views)
    advice = "Give the one that is meant" if problem.views[1:] else "Spell it out, as in"
    advice = f". {advice}:{specs}" if specs else ""
    return Unreadable(f"{term.label} cannot be a utility: {problem}{advice}")


def _detector(watch: Watch, term: Term, game: Game) -> Detector:
    definition = cast(Evaluator, term.definition)
    assert definition.signature and isinstance(definition.code, PlainCode)
    source, roles = definition.code.source, definition.signature.roles
    any_view = _with_view(term, View("flat", (1, -1, 0)))
    with watch.loading():
        own = definition.call(any_view, game, "detection")
        varied = definition.call(_with_other_weights(any_view), game, "detection")

    def evaluate(expression: str) -> Any:
        with watch.calling(GRACE_SECONDS), suppress(Exception):
            return eval(f"({expression})", dict(own.function.__globals__))
        return None

    def scorer(call: Call) -> Score:
        score = answers.scorer(call.function, dict(call.keywords))

        def watched(*inputs: Any) -> int:
            with watch.calling(GRACE_SECONDS):
                return score(*inputs)

        return watched

    text = "\n".join([source.text, *(helper.text for helper in source.helpers)])
    names = list(inspect.signature(own.function).parameters)
    evidence = evidence_in(Outline(text, is_python=True), definition.name, names, game, evaluate)
    given = {name: term.arguments[name] for name in VIEW if name in term.arguments}
    known = Candidates([], text, True, game.gravity, given | {"arguments": ()}, evidence, {})
    return Detector(scorer(own), scorer(varied), roles, game, known)


def _with_other_weights(term: Term) -> Term:
    rng = random.Random(0)

    def drawn(entry: Any) -> Any:
        if not isinstance(entry, Tunable):
            return entry
        return type(entry.default)(rng.uniform(entry.low, entry.high))

    declared = term.definition.parameters.items()
    tables = {name: each.default for name, each in declared if isinstance(each, TunableTable)}
    tunables = {name: each for name, each in declared if isinstance(each, Tunable)}
    values = {**tables, **tunables, **term.arguments}
    return term.with_arguments({name: mapped(value, drawn) for name, value in values.items()})
