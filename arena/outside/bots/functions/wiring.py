"""Where a bot's board and keywords go: to a parameter, to a constructor, or into a variable."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from arena.game.board import Game
from arena.outside.bots.functions.convention import Question

BOARD = {"arena": "board"}  # stands for the board, or for the object that holds it
OF_THE_INSTANCE, GLOBAL = ("self", "this"), "global"  # as the first part of a variable's name


class Signature(NamedTuple):
    names: Sequence[str] = ()
    required: Sequence[str] = ()  # those that come first, and have no default


class Signatures(NamedTuple):
    function: Signature
    constructor: Signature | None = None  # if arena makes an instance, whose method it is
    board_class: Signature | None = None  # if the board is held by an object that arena makes

    @property
    def names(self) -> list[str]:
        return [name for each in self if each for name in each.names]


class Inputs(NamedTuple):
    """Of one call. Each value is ready to be passed, but for BOARD."""

    board: Any
    arguments: list[Any]
    keywords: dict[str, Any]
    constructor: dict[str, Any]
    board_class: dict[str, Any]
    variables: dict[str, Any]


@dataclass(frozen=True)
class Wiring:
    name: str  # NAME, or Class.method
    keywords: Mapping[str, Any] = field(default_factory=dict)
    board_in: str = ""
    move_in: str = ""

    def variables(self, signatures: Signatures) -> list[str]:
        """The keywords that no parameter takes."""
        return [key for key in self.keywords if key not in signatures.names]

    def unfilled(self, signature: Signature | None) -> list[str]:
        required = signature.required if signature else ()
        return [name for name in required if name not in self.keywords]

    def inputs(self, signatures: Signatures, question: Question, game: Game, cells: str) -> Inputs:
        """A keyword that is not the function's own may be a role, such as "mark"."""
        roles = question.roles(game, cells)
        board, roles["board"] = roles["board"], BOARD
        own = {k: v for k, v in self.keywords.items() if k in signatures.function.names}
        others = {
            key: roles.get(value, value) if isinstance(value, str) else value
            for key, value in self.keywords.items()
            if key not in own
        }

        def for_constructor(signature: Signature | None) -> dict[str, Any]:
            """What the spec leaves unfilled is its board."""
            names = signature.names if signature else ()
            given = {key: others.get(key, v) for key, v in self.keywords.items() if key in names}
            return dict.fromkeys(self.unfilled(signature), BOARD) | given

        return Inputs(
            board,
            [roles.get(argument, argument) for argument in question.arguments],
            own,
            for_constructor(signatures.constructor),
            for_constructor(signatures.board_class),
            {key: others[key] for key in self.variables(signatures)},
        )

    def written(
        self,
        signatures: Signatures,
        inputs: Inputs,
        arguments: list[Any],
        write: Callable[[Any], str],
        keywords: str = "",
    ) -> str:
        """A call as its language has it, with all else that is set for it."""
        holder = self.board_in.partition(".")[0] if signatures.board_class else ""

        def text(value: Any) -> str:
            return (holder or write(inputs.board)) if value is BOARD else write(value)

        call = f"{self.name}({', '.join(filter(None, [*map(text, arguments), keywords]))})"
        settings = {self.board_in: write(inputs.board)} if self.board_in else {}
        for key, value in (inputs.constructor | inputs.variables).items():
            settings[key] = text(value)
        listed = ", ".join(f"{key} = {value}" for key, value in settings.items())
        return f"{call}, with {listed}," if listed else call
