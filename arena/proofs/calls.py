"""A verdict on an ordinary function is of one way to call it. Settle which, and show it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, cast

from arena.errors import Fault, Stopped
from arena.game.marks import Marks
from arena.game.position import Position, replay
from arena.outside import chance
from arena.outside.bots.functions.convention import Convention
from arena.outside.bots.functions.settling import question
from arena.outside.bots.functions.step import PlainFunction
from arena.outside.bots.functions.terms import briefly, target_of, with_convention
from arena.outside.chance.outcomes import open_for_walk
from arena.players.engines import Engines
from arena.players.player import Player, Seat, Term, as_typed
from arena.workers.worker import Killed, Worker

Moves = Sequence[int]  # from the start
MOST_TRIES = 50  # to meet one answer of a function that draws


def functions_in(player: Player) -> list[Term]:
    return [term for term in player.walk() if isinstance(term.definition, PlainFunction)]


def has_rivals(player: Player) -> bool:
    return any(_function(term).rivals for term in functions_in(player))


def as_asked(player: Player, marks: Marks, seat: str | None = None) -> Player:
    """With its functions shown the game's real marks, also in a `seat` that the user has named.

    One that seems to play only X may be an O with a bug, so that seat's marks are not swapped.
    """

    def change(term: Term) -> Term:
        if not isinstance(function := term.definition, PlainFunction):
            return term
        convention, rivals = Convention.from_keywords(term.arguments), function.rivals
        if seat and function.found_mark and _letter(term) not in (None, seat):
            convention, rivals = _with_no_side(convention), tuple(map(_with_no_side, rivals))
        function = replace(function, rivals=rivals, o_begins=marks.are_swapped)
        return with_convention(replace(term, definition=function), convention)

    return player.mapped(change) if functions_in(player) else player


def short_name(player: Player) -> str:
    """Its spec, with each function as just its target and its own keywords."""

    def spell(term: Term) -> Term:
        return briefly(term) if isinstance(term.definition, PlainFunction) else as_typed(term)

    if not (functions := functions_in(player)):
        return str(player)
    if list(player.steps) == functions and not briefly(functions[0]).arguments:
        return str(functions[0].arguments["target"])
    return player.write(spell)


def only_letter(player: Player) -> str | None:
    """X or O, if the player is one function that is shown itself as that mark in both seats."""
    functions = functions_in(player)
    is_alone = len(functions) == 1 and list(player.steps) == functions
    return _letter(functions[0]) if is_alone and "me" in functions[0].arguments else None


def notes_on_marks(player: Player, seats: Sequence[str]) -> Iterator[str]:
    for term in functions_in(player):
        name, mark = target_of(term)[1], term.arguments.get("me", _function(term).found_mark)
        if mark is None:
            continue
        note = f"{name} plays only the mark {mark!r}."
        if "me" not in term.arguments:
            note += (
                f" As {seats[0]} it was shown the real board, and so chose moves for its opponent. "
                f"If it is meant to play {_letter(term)}, give --seat {_letter(term)}."
            )
        elif _letter(term) and [_letter(term)] != list(seats):
            note += " In the other seat it was shown the board with the marks swapped."
        yield note


def _function(term: Term) -> PlainFunction:
    return cast(PlainFunction, term.definition)


def _letter(term: Term) -> str | None:
    """The one mark that it plays, if it has one and that is X or O."""
    mark = term.arguments.get("me", _function(term).found_mark)
    has_letters = Convention.from_keywords(term.arguments).question.has_letters
    return str(mark).upper() if has_letters and mark else None


def _with_no_side(convention: Convention) -> Convention:
    return replace(convention, question=replace(convention.question, me=None))


class _Difference(NamedTuple):
    rival: int
    position: int


def check_rivals(worker: Worker, player: Player, start: Position, games: list[Moves]) -> None:
    """Raise Unreadable if a function's rival would play otherwise after one of these games."""
    for term in (term for term in functions_in(player) if _function(term).rivals):
        worker.close()
        try:
            difference = worker.call(start.game, [player], _first_difference, term, start, games)
        except Killed as killed:
            if not (number := worker.watch.progress):  # it was the chosen convention that failed
                raise
            rival, moves = number - 1, killed.during.moves[start.ply :]
        else:
            if difference is None:
                continue
            rival, moves = difference.rival, list(games[difference.position])
        cells = replay(start, moves)[-1].cells
        why = f"its file does not show which of two ways is meant, and they differ in {cells!r}"
        both = [Convention.from_keywords(term.arguments), _function(term).rivals[rival]]
        raise question(term, why, both)


def _first_difference(
    engines: Engines, term: Term, start: Position, games: list[Moves]
) -> _Difference | None:
    tracker = chance.observe([Player((term,))])

    def answers(number: int, term: Term) -> Iterator[list[int] | Fault]:
        """Each convention has a copy of the file, whose caches hold nothing from another."""
        engines.watch.progress, player = number, Player((term,))
        with open_for_walk(engines, start.game, player, 1, f"convention {number}") as engine:
            for moves in games:
                try:
                    yield sorted(engine.choose(start, moves))
                except Fault as fault:
                    yield fault

    chosen = list(answers(0, term))
    if tracker.use:
        return None  # any difference may be luck, and it will not be proved
    for number, rival in enumerate(_function(term).rivals):
        theirs = answers(number + 1, with_convention(term, rival))
        for place, (one, other) in enumerate(zip(chosen, theirs, strict=True)):
            if _is_type_error(other) and not isinstance(one, Fault):
                break  # the function was not written for such a board
            if one != other and not (isinstance(one, Fault) and isinstance(other, Fault)):
                return _Difference(number, place)
    return None


def _is_type_error(answer: object) -> bool:
    return isinstance(answer, Fault) and answer.detail.startswith(("TypeError", "AttributeError"))


def shown_call(
    worker: Worker, player: Player, position: Position, played: int | None, is_fault: bool
) -> str | None:
    """How its first function is called in a position, and what it answers if it does not fail.

    Of a function that draws, the answer is one that gives the move that was `played`.
    """
    for term in functions_in(player)[:1]:
        with suppress(Fault, Killed, Stopped):
            call = term, position, played, is_fault
            return worker.call(position.game, [player], _make_call, *call)
    return None


def _make_call(
    engines: Engines, term: Term, position: Position, played: int | None, is_fault: bool
) -> str:
    game, cells, side = position.game, position.cells, position.ply % 2
    with engines.watch.loading():
        session = _function(term).session(term, Seat(game, side, engines.watch, None))
        called, convention = session.called, session.convention
        call = called.written(convention.question, cells)
    if is_fault:
        return f"{call} fails"
    tracker, answer = chance.observe([Player((term,))]), cast(Any, None)
    for _ in range(MOST_TRIES):
        with engines.watch.calling(0):
            reply = called.ask(convention.question, cells)
        moves = convention.read(game, cells, reply)
        answer = reply.board if convention.answer == "board_in_place" else reply.answer
        if played in moves or played is None or not tracker.use:
            break
    verb = "changes the board to" if convention.answer == "board_in_place" else "answers"
    cells_meant = " or ".join(map(game.cell_name, moves))
    return f"{call} {verb} {called.written_answer(answer)}, which is {cells_meant}"
