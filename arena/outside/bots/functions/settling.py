"""Load a function, and find as much of its convention as its term does not give."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, NamedTuple

from arena.engine.watch import Watch
from arena.errors import ArenaError, Unreadable, suggestion
from arena.game.board import Game
from arena.game.notation import has_numbered_columns
from arena.outside import chance
from arena.outside.bots import DEPTH
from arena.outside.bots.functions.candidates import Candidates
from arena.outside.bots.functions.convention import Convention
from arena.outside.bots.functions.detection import UnknownParameter, detect
from arena.outside.bots.functions.evidence import Evidence, evidence_in
from arena.outside.bots.functions.javascript import JavaScriptSubject
from arena.outside.bots.functions.outline import Outline
from arena.outside.bots.functions.own_call import Role, passed_by_its_game
from arena.outside.bots.functions.python import PlainCode, PythonSubject
from arena.outside.bots.functions.subject import Subject, Unclear
from arena.outside.bots.functions.terms import (
    CONVENTION,
    SPEC_KEYS,
    is_python,
    is_settled,
    own_keywords,
    place_of,
    target_of,
    with_convention,
)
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
            _check_keywords(term, subject)
            unset = {k: v for k, v in subject.tunables.items() if k not in term.arguments}
            term = term.with_arguments(unset)
            if is_settled(term):
                return Settled(dict(term.arguments))
            outline = Outline(subject.source, is_python(term))
            evidence = evidence_in(
                outline, target_of(term)[1], subject.names, game, subject.evaluate
            )
            fixed, keywords = _as_its_game_calls_it(term, subject, evidence)
        term = term.with_arguments(keywords)
        with _loaded(term, game, watch) as subject:
            facts = is_python(term), has_numbered_columns(game), term.arguments, evidence, fixed
            return _detected(
                term, subject, game, Candidates(subject.parameters, subject.source, *facts)
            )


@contextmanager
def _loaded(term: Term, game: Game, watch: Watch) -> Iterator[Subject]:
    subject: Subject
    if isinstance(code := term.definition.code, PlainCode):
        subject = PythonSubject(code, game, own_keywords(term), watch)
    else:
        subject = JavaScriptSubject(*place_of(term), game, own_keywords(term), watch)
    with closing(subject):
        yield subject


def _check_keywords(term: Term, subject: Subject) -> None:
    for key in own_keywords(term).keys() - subject.names:
        advice = suggestion(key, [*subject.names, *CONVENTION])
        raise ArenaError(f"{target_of(term)[1]} has no parameter {key}: {advice}")
    if not subject.names and "arguments" not in term.arguments:
        target = term.arguments["target"]
        raise Unreadable(f"{target} takes no arguments, so arena cannot show it a board: add one")


def _as_its_game_calls_it(
    term: Term, subject: Subject, evidence: Evidence
) -> tuple[dict[str, Any], dict[str, Any]]:
    """What the file passes and the spec does not: for `arguments`, and as keywords."""
    listed = subject.parameters if "arguments" in term.arguments else []
    names = [name for name in subject.names if name not in (*own_keywords(term), *listed)]
    fixed, keywords = {}, {}
    for name, value in passed_by_its_game(evidence, names, term.arguments["target"]).items():
        if name in subject.parameters and type(value) is not str:  # a text there would be a role
            fixed[name] = str(value) if isinstance(value, Role) else value
        elif not isinstance(value, Role) and name not in SPEC_KEYS:
            keywords[name] = value
    return fixed, keywords


def _detected(term: Term, subject: Subject, game: Game, candidates: Candidates) -> Settled:
    target = term.arguments["target"]
    _check_depths(term, game, candidates.depth_limits)
    try:
        convention, rivals = detect(subject, game, candidates)
    except UnknownParameter as what:
        advice = f"Give it a value, as in {target}({what}=...), or say what it is in `arguments`"
        raise Unreadable(f"arena cannot tell what {target} takes as {what}. {advice}") from None
    except Unclear as unclear:
        nearest = unclear.conventions or [Convention(candidates.likeliest, "cell")]
        raise question(term, unclear.why, list(nearest)) from None
    roles = zip(subject.parameters, convention.question.arguments, strict=False)
    counts = (
        name for name, role in roles if role == "empty_cells" and name not in candidates.fixed
    )
    _check_depths(term, game, [name for name in counts if re.search(DEPTH, name.lower())])
    return Settled(dict(with_convention(term, convention).arguments), tuple(rivals))


def question(term: Term, why: str, nearest: list[Convention]) -> Unreadable:
    """Asks the user to spell a function's convention out."""
    specs = "".join(f"\n  {with_convention(term, each)}" for each in nearest)
    advice = "Give the one that is meant:" if nearest[1:] else "Spell it out, as in:"
    return Unreadable(f"{term.arguments['target']} cannot be played: {why}. {advice}{specs}")


def _check_depths(term: Term, game: Game, names: list[str]) -> None:
    if names and game.size > MOST_CELLS_SEARCHED_WHOLE and "arguments" not in term.arguments:
        example = f"{term.arguments['target']}({names[0]}=4)"
        raise Unreadable(f"on {game}, say how deep it searches, as in {example}")
