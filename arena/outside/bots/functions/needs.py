"""What a bot needs besides a board: its own game's arguments, and the variables that game sets."""

from typing import Any

from arena.errors import ArenaError, Unreadable, suggestion
from arena.game.board import Game
from arena.outside.bots.functions.names import ROLES_BY_NAME, is_for_a_board, pattern_of
from arena.outside.bots.functions.source.evidence import (
    Evidence,
    evidence_in,
    is_an_empty_board,
    is_named_like_a_board,
)
from arena.outside.bots.functions.source.outline import Outline
from arena.outside.bots.functions.source.own_call import Role, passed_by_its_game
from arena.outside.bots.functions.source.variables import Variables
from arena.outside.bots.functions.subject import Subject, Unclear
from arena.outside.bots.functions.terms import (
    CONVENTION,
    PLACES,
    SPEC_KEYS,
    briefly,
    is_python,
    wiring_of,
)
from arena.outside.bots.functions.wiring import GLOBAL, OF_THE_INSTANCE, Signature
from arena.players.player import Term


class Needs:
    """What a term's function needs, going by its file."""

    def __init__(self, term: Term, subject: Subject, game: Game) -> None:
        self._term, self._subject, self._game = term, subject, game
        self._target, self._wiring = term.arguments["target"], wiring_of(term)
        self._signatures = subject.signatures
        self.outline = Outline(subject.source, is_python(term))
        self._variables = Variables(self.outline, self._wiring, subject.lines_left_out)

    def check_keywords(self) -> None:
        for key in self._wiring.variables(self._signatures):
            is_explicit = key.partition(".")[0] in (GLOBAL, *OF_THE_INSTANCE) and "." in key
            if not is_explicit and key.rpartition(".")[2] not in self._variables.settable:
                known = {*self._signatures.names, *self._variables.settable, *CONVENTION, *PLACES}
                problem = f"has no parameter {key}, nor such a variable that can be set"
                raise ArenaError(f"{self._wiring.name} {problem}: {suggestion(key, known)}")

    def check_board(self) -> None:
        if "board" not in self._term.arguments.get("arguments", ["board"]) and not self.has_board:
            raise ArenaError(f'{self._wiring.name} needs "board" in its arguments, or a board_in')

    def evidence(self, name: str, signature: Signature) -> Evidence:
        facts = self._game, self._subject.evaluate, self._board_at_the_start
        return evidence_in(self.outline, name, signature.names, *facts)

    @property
    def _board_at_the_start(self) -> str:
        """An expression for what `board_in` holds before any move."""
        board_in, new = self._wiring.board_in, "" if is_python(self._term) else "new "
        first, _, rest = board_in.partition(".")
        if self._signatures.board_class:
            return f"{new}{first}().{rest}"
        if board_in and self._signatures.constructor and self._subject.evaluate(first) is None:
            attribute = rest if first in OF_THE_INSTANCE else board_in
            return f"{new}{self._wiring.name.rpartition('.')[0]}().{attribute}"
        return board_in

    def of_function(self, evidence: Evidence) -> tuple[dict[str, Any], dict[str, Any]]:
        """What the file passes and the spec does not: for `arguments`, and as keywords."""
        unfilled = self._wiring.unfilled(function := self._signatures.function)
        given = *self._wiring.keywords, *(unfilled if "arguments" in self._term.arguments else ())
        names = [name for name in function.names if name not in given]
        fixed, keywords = {}, {}
        for name, value in passed_by_its_game(evidence, names, self._target).items():
            if name in unfilled and type(value) is not str:  # a text there would be a role
                fixed[name] = str(value) if isinstance(value, Role) else value
            elif not isinstance(value, Role) and name not in SPEC_KEYS:
                keywords[name] = value
        return fixed, keywords

    def of_constructors(self) -> dict[str, Any]:
        """The keywords for its constructors: what the file passes, and for a mark its role."""
        bot = self._wiring.name.rpartition(".")[0], self._signatures.constructor
        holder = self._wiring.board_in.partition(".")[0], self._signatures.board_class
        keywords: dict[str, Any] = {}
        for name, signature in (bot, holder):
            keywords |= self._of_constructor(name, signature) if signature else {}
        return keywords

    def _of_constructor(self, name: str, signature: Signature) -> dict[str, Any]:
        evidence = self.evidence(name, signature)
        names = [n for n in signature.names if n not in (*self._wiring.keywords, *SPEC_KEYS)]
        passed = passed_by_its_game(evidence, names, self._target)
        keywords = {k: str(v) if isinstance(v, Role) else v for k, v in passed.items()}
        for parameter in self._wiring.unfilled(signature):
            role, value = ROLES_BY_NAME[pattern_of(parameter)][0], evidence.always_passed(parameter)
            is_board = is_for_a_board(parameter) or self._wiring.board_in == f"{name}.{parameter}"
            if parameter in keywords or is_board:
                continue
            if role not in ("mark", "opponent"):
                example = f"{self._target}({parameter}=...)"
                raise Unreadable(f"{name} needs a value for {parameter}, as in {example}")
            # A mark that is a number belongs to neither seat, so the file's own is kept.
            keywords[parameter] = value if isinstance(value, int) else role
        return keywords

    @property
    def has_board(self) -> bool:
        """Is it shown a board in some other way than as an argument?"""
        is_in_variable = bool(self._wiring.board_in) and not self._signatures.board_class
        return is_in_variable or self._is_made_for_each_move

    @property
    def _is_made_for_each_move(self) -> bool:
        unfilled = self._wiring.unfilled(self._signatures.constructor)
        return any(map(is_for_a_board, unfilled)) or "board" in self._wiring.keywords.values()

    def variables(self) -> tuple[str, list[str]]:
        """The variables that its game sets and the spec does not: its board's, and the rest."""
        found, taken = self._variables, [*self._signatures.function.names, *SPEC_KEYS]
        keys = [key for key in self._changing() if found.not_given([key], taken)]
        board = "" if self._wiring.board_in else self._board_among(keys)
        others = found.not_given([key for key in keys if key != board], taken)
        if _is_attribute(board) and (holder := found.class_with(board)):
            return holder + board, others
        return (found.not_given([board], ())[0] if board else ""), others

    def _changing(self) -> list[str]:
        """The keys of the variables that it reads, and that would not keep their first value."""
        found = self._variables
        keys = [*filter(self._is_a_board_that_changes, found.read), *found.set_by_game]
        if not self._is_made_for_each_move:
            return keys
        keys += found.kept_by_bot
        if self._signatures.board_class:
            return keys
        # Its own copy of the board comes through its constructor.
        return [key for key in keys if not (_is_attribute(key) and _is_named_like_a_board(key))]

    def _board_among(self, keys: list[str]) -> str:
        named = list(filter(_is_named_like_a_board, keys))
        empty = list(dict.fromkeys(filter(self._is_an_empty_board, keys)))
        likeliest = [key for key in named if key in empty] or (empty if len(empty) == 1 else named)
        return next(iter(likeliest), "")

    def check_variables(self) -> None:
        board, others = self.variables()
        if board or others:
            settings = [f'board_in="{board}"'] if board else []
            settings += [f"{name}=..." for name in others]
            typed = briefly(self._term).write(lambda term: term)
            start = f"{typed[:-1]}, " if typed.endswith(")") else f"{typed}("
            spec = f"\n  {start}{', '.join(settings)})"
            names = ", ".join(filter(None, [board, *others]))
            advice = "Say that this holds its board"
            if others:
                advice = 'Give each the value that it has at a move, or a role such as "mark"'
            raise Unclear(f"it reads {names}, which its game sets. {advice}:{spec}")
        if not (self._signatures.function.names or self.has_board):
            advice = "If a variable holds it, name that with board_in"
            raise Unclear(f"it takes no arguments, so arena cannot show it a board. {advice}.")

    def _is_a_board_that_changes(self, key: str) -> bool:
        """A game may change a global board only through the functions that it hands it to."""
        if _is_attribute(key) or not _is_named_like_a_board(key):
            return False
        may_change = self._variables.is_handed_on(key) or not self._signatures.function.names
        return may_change and self._is_an_empty_board(key)

    def _is_an_empty_board(self, key: str) -> bool:
        return is_an_empty_board(self._subject.evaluate(key), self._game)


def _is_attribute(key: str) -> bool:
    return key.startswith(".")


def _is_named_like_a_board(key: str) -> bool:
    return is_named_like_a_board(key.rpartition(".")[2])
