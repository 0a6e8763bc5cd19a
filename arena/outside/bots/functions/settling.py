"""Load a function, and find as much of its convention as its term does not give."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from arena.engine.watch import Watch
from arena.errors import Unreadable
from arena.game.board import Game
from arena.game.notation import has_numbered_columns
from arena.outside import chance
from arena.outside.bots import DEPTH
from arena.outside.bots.functions.adapter import adapter_for
from arena.outside.bots.functions.convention import Convention
from arena.outside.bots.functions.javascript.function import JavaScriptSubject
from arena.outside.bots.functions.names import SIDES
from arena.outside.bots.functions.needs import Needs
from arena.outside.bots.functions.python.function import PlainCode, PythonSubject
from arena.outside.bots.functions.source.evidence import Evidence
from arena.outside.bots.functions.subject import Subject, Unclear
from arena.outside.bots.functions.terms import (
    is_python,
    is_settled,
    path_of,
    wiring_of,
    with_convention,
)
from arena.outside.bots.functions.trials.candidates import Candidates
from arena.outside.bots.functions.trials.detection import UnknownParameter, detect
from arena.outside.plugins.imports import IMPORTS
from arena.players.player import Term

MOST_CELLS_SEARCHED_WHOLE = 12


class Settled(NamedTuple):
    arguments: dict[str, Any]  # of the term
    rivals: tuple[Convention, ...] = ()  # the others that it may have


def settle(watch: Watch, term: Term, game: Game | None) -> Settled:
    game = game or Game("3x3")
    with IMPORTS.only(), chance.ignored():
        with _loaded(term, game, watch) as subject:
            needs = Needs(term, subject, game)
            needs.check_keywords()
            needs.check_board()
            unset = {k: v for k, v in subject.tunables.items() if k not in term.arguments}
            term = term.with_arguments(unset)
            if is_settled(term):
                return Settled(dict(term.arguments))
            term = term.with_arguments(needs.of_constructors())
            needs = Needs(term, subject, game)
            evidence = needs.evidence(wiring_of(term).name, subject.signatures.function)
            fixed, keywords = needs.of_function(evidence)
            with _or_an_adapter(term, needs, subject, game):
                needs.check_variables()
        term = term.with_arguments(keywords)
        with _loaded(term, game, watch) as subject, _or_an_adapter(term, needs, subject, game):
            candidates = _candidates(term, subject, game, evidence, fixed, needs.has_board)
            settled = _detected(term, subject, game, candidates)
            if subject.signatures.constructor or subject.signatures.board_class:
                Needs(term, subject, game).check_variables()  # as that may have started a game
            return settled


def _candidates(
    term: Term,
    subject: Subject,
    game: Game,
    evidence: Evidence,
    fixed: dict[str, Any],
    has_board: bool,
) -> Candidates:
    wiring, function = wiring_of(term), subject.signatures.function
    others = [value for key, value in wiring.keywords.items() if key not in function.names]
    return Candidates(
        parameters=wiring.unfilled(function),
        source=subject.source,
        is_python=is_python(term),
        has_columns=has_numbered_columns(game),
        given=term.arguments,
        evidence=evidence,
        fixed=fixed,
        has_board=has_board,
        is_told_its_mark=any(value in (*SIDES, "opponent") for value in others),
    )


@contextmanager
def _loaded(term: Term, game: Game, watch: Watch) -> Iterator[Subject]:
    subject: Subject
    if isinstance(code := term.definition.code, PlainCode):
        subject = PythonSubject(code, game, wiring_of(term), watch)
    else:
        subject = JavaScriptSubject(path_of(term), game, wiring_of(term), watch)
    with closing(subject):
        yield subject


@contextmanager
def _or_an_adapter(term: Term, needs: Needs, subject: Subject, game: Game) -> Iterator[None]:
    """It is no part of the message, so that a table of a whole class is spared it."""
    try:
        yield
    except Unclear as unclear:
        error = question(term, unclear.why, list(unclear.conventions))
        if not unclear.conventions[1:]:
            board, others = needs.variables()
            variables = [*filter(None, [board]), *others]
            error.adapter = adapter_for(term, needs.outline, subject.signatures, variables, game)
            error.add_note(error.adapter)
        raise error from None


def _detected(term: Term, subject: Subject, game: Game, candidates: Candidates) -> Settled:
    target = term.arguments["target"]
    _check_depths(term, game, candidates.depth_limits)
    try:
        convention, rivals = detect(subject, game, candidates)
    except UnknownParameter as what:
        advice = f"Give it a value, as in {target}({what}=...), or say what it is in `arguments`"
        raise Unclear(f"arena cannot tell what it takes as {what}. {advice}") from None
    roles = zip(candidates.parameters, convention.question.arguments, strict=False)
    counts = (
        name for name, role in roles if role == "empty_cells" and name not in candidates.fixed
    )
    _check_depths(term, game, [name for name in counts if re.search(DEPTH, name.lower())])
    return Settled(dict(with_convention(term, convention).arguments), tuple(rivals))


def question(term: Term, why: str, nearest: list[Convention]) -> Unreadable:
    """Asks the user to spell a function's convention out, if any came near."""
    specs = "".join(f"\n  {with_convention(term, each)}" for each in nearest)
    advice = "Give the one that is meant:" if nearest[1:] else "If this is how it is called, give:"
    problem = f"{term.arguments['target']} cannot be played: {why}"
    return Unreadable(f"{problem}. {advice}{specs}" if nearest else problem)


def _check_depths(term: Term, game: Game, names: list[str]) -> None:
    if names and game.size > MOST_CELLS_SEARCHED_WHOLE and "arguments" not in term.arguments:
        example = f"{term.arguments['target']}({names[0]}=4)"
        raise Unreadable(f"on {game}, say how deep it searches, as in {example}")
