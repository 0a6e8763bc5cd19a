"""Find how an evaluator expects to be shown a board.

A wrong view often gives numbers too. But the function is then blind to some of the marks: it scores
the same when they are replaced by one that it cannot know. So the right view sees the most.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache

from arena.errors import Fault
from arena.game.board import Game
from arena.game.position import sample_positions
from arena.outside.bots.functions.convention import NUMBERED, Question
from arena.outside.bots.functions.trials.candidates import Candidates
from arena.outside.evaluators.view import FORMS, View
from arena.outside.plugins.whole_board import signs

POSITIONS, FEW_POSITIONS = 24, 8

Score = Callable[..., int]  # of the function's inputs. It may raise a Fault.


class NoView(Exception):
    """Why none was settled on, and those that the user might mean."""

    def __init__(self, why: str, views: Sequence[View] = ()) -> None:
        super().__init__(why)
        self.views = views


class Detector:
    """`varied` has other weights than `score`, as a zero or a symmetry may hide a difference."""

    def __init__(
        self, score: Score, varied: Score, roles: tuple[str, ...], game: Game, known: Candidates
    ) -> None:
        self._score, self._varied, self._roles = score, varied, roles
        self._game, self._known, self._first_fault = game, known, ""
        self._samples = [
            (signs(position, side), side)
            for position in sample_positions(game, POSITIONS)
            for side in (0, 1)
        ]
        self._scores = cache(self._scores_under)

    def view(self) -> View:
        questions = self._fitting()
        if not questions:
            raise NoView(f"on {self._game}, it fails with every kind of board: {self._first_fault}")
        for merit in (self._marks_seen, self._is_even_handed, self._likelihood):
            merits = list(map(merit, questions))
            questions = [q for q, own in zip(questions, merits, strict=True) if own == max(merits)]
        view, *rivals = map(_view, questions)
        if not self._marks_seen(questions[0]) and "marks" not in self._known.given:
            raise NoView(f"it scores every position of {self._game} alike", [view])
        for rival in rivals:
            if self._scores(rival, POSITIONS) != self._scores(view, POSITIONS):
                raise NoView("it can be read in two ways, which score differently", [view, rival])
        return view if "mark" in self._roles or "opponent" in self._roles else self._with_me(view)

    def _fitting(self) -> list[Question]:
        """Of those that it answers, the ones that agree best with what its file shows."""
        found: list[Question] = []
        conflicts = self._known.evidence.conflicts
        for question in sorted(dict.fromkeys(self._questions()), key=conflicts):
            if found and conflicts(question) > conflicts(found[0]):
                break
            if self._scores(_view(question), FEW_POSITIONS):
                found.append(question)
        return found

    def _questions(self) -> Iterator[Question]:
        for question in (*self._known.usual(), *self._known.rare(self._known.evidence.empties)):
            if question.board in FORMS and question.empty not in NUMBERED:
                yield question

    def _scores_under(self, view: View, count: int, unknown: int | None = None) -> list[int] | None:
        """None if it fails. With `unknown`, the cells of that sign hold a foreign mark."""
        inputs, scores = view.inputs(self._game, self._roles), []
        for cells, side in self._samples[: 2 * count]:
            arguments = list(inputs.maker(side)(cells, None))
            if unknown is not None:
                marks = list(inputs.marks[side])
                marks[unknown] = "?" if isinstance(view.marks[0], str) else 7
                foreign = inputs._replace(marks=(tuple(marks),)).maker(0)(cells, None)
                place = self._roles.index("board")
                arguments[place] = foreign[place]
            try:
                scores.append(self._varied(*arguments))
            except Fault as fault:
                self._first_fault = self._first_fault or str(fault)
                return None
        return scores

    def _marks_seen(self, question: Question) -> int:
        """Of the three, as X and as O."""
        view = _view(question)
        own = self._scores(view, FEW_POSITIONS) or []
        others = [self._scores(view, FEW_POSITIONS, sign) or [] for sign in (0, 1, -1)]
        seen = sum(other[side::2] != own[side::2] for other in others for side in (0, 1))
        return seen if len(set(own)) > 1 else 0

    def _is_even_handed(self, question: Question) -> bool:
        """Are the marks' roles swapped if they are? That tells 1 and -1 from 1 and 2."""
        view = _view(question)
        x, o, empty = view.marks
        own = self._scores(view, FEW_POSITIONS)
        swapped = self._scores(View(view.board, (o, x, empty)), FEW_POSITIONS)
        return bool(own) and swapped in (own, [-score for score in own or ()])

    def _likelihood(self, question: Question) -> int:
        return -self._known.strangeness(question)

    def _with_me(self, view: View) -> View:
        """A function that is told no mark scores for one, so the search is shown as that."""
        if "me" in self._known.given:
            return view._replace(me=self._known.given["me"])
        both = [view._replace(me=mark) for mark in view.marks[:2]]
        denies = self._known.evidence.denies_mark
        allowed = [v for v in both if not denies(Question(v.board, v.marks, (), v.me))]
        if lead := self._lead_of_x(view):
            favoured = both[lead < 0]
            if favoured in allowed:
                return favoured
            raise NoView(
                f"it is higher when {favoured.me!r} is ahead, but its file's computer is the other "
                "mark, which must then be what it scores for",
                [favoured],
            )
        if allowed[1:]:
            raise NoView("it takes no mark, and does not show which one it scores for", both)
        return allowed[0]

    def _lead_of_x(self, view: View) -> float:
        """How much more it scores with each mark of a position as X's than as O's, in all."""
        make, lead = view.inputs(self._game, self._roles).maker(0), 0.0
        for cells, _ in self._samples[::2]:
            for cell in [cell for cell, sign in enumerate(cells) if sign][:FEW_POSITIONS]:
                for sign in (1, -1):
                    changed = [*cells[:cell], sign, *cells[cell + 1 :]]
                    with suppress(Fault):
                        lead += sign * self._score(*make(changed, None))
        return lead


def _view(question: Question) -> View:
    return View(question.board, question.marks)
