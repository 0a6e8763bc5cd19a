"""A player is a chain of steps, and a step is a definition with its arguments. All are data."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from arena.engine.plan import Branch, Plan, StepPlan, Trait
from arena.engine.watch import Watch
from arena.errors import ArenaError, shorten, suggestion
from arena.game.board import Game
from arena.game.position import Position
from arena.players.book import Book, Section
from arena.players.code import Code
from arena.players.files import DataFile
from arena.players.literals import literal
from arena.players.parameters import (
    BuiltInWeights,
    Parameter,
    Setting,
    Tunable,
    TunableTable,
    default_of,
)

if TYPE_CHECKING:
    from arena.workers.asking import Analysis


# The traits of most built-ins. A new trait is not added here: each step must earn it.
ORDINARY = Trait.SYMMETRIC | Trait.REPEATABLE | Trait.CANNOT_FAULT
BY_LINES = ORDINARY | Trait.OPEN_LINES

BUILT_IN_PREFIX = "arena."  # names a built-in, even if a plug-in has its name

MIX_IS_WHOLE = (
    "a mix must be a whole player, or a side of seats: put the other steps inside it, as in "
    "mix(win + minimax(depth=2), win + random)"
)


class Seat(NamedTuple):
    """Where a player is about to play."""

    game: Game
    side: int
    watch: Watch
    book: Book | None
    owner: str = ""  # names the player's own copy of its plug-ins and programs

    def memory(self, search: str, traits: Trait) -> Section | None:
        """Where the book keeps the choices of the search with that key, if there is a book."""
        if not self.book:
            return None
        return Section(self.book, self.game, search, Trait.SYMMETRIC in traits)


@dataclass(eq=False, repr=False)
class Definition:
    """Something that a spec can name: a step, a utility, or a named chain, which has a `body`."""

    kind: ClassVar[str] = "chain"
    is_utility: ClassVar[bool] = False
    has_patterns: ClassVar[bool] = False
    takes_any_keyword: ClassVar[bool] = False
    has_branches: ClassVar[bool] = False
    may_draw: ClassVar[bool] = False  # from `random`, in a way that a walk can follow

    name: str
    doc: str = ""
    traits: Trait = Trait.NONE
    function: str = ""  # in the kernel, such as "steps.win"
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    code: Code | None = None  # where a file or a decorator defined it
    body: "Player | None" = None
    built_in: bool = False
    inputs: tuple[str, ...] = ()  # a function's names for the arguments that arena passes

    @property
    def is_users_code(self) -> bool:
        return not (self.built_in or self.body)

    @property
    def required(self) -> list[str]:
        """The parameters that a spec must give."""
        parameters = self.parameters.items()
        return [name for name, each in parameters if isinstance(each, Setting) and each.required]

    def plan(self, term: "Term", seat: Seat) -> list[StepPlan]:
        """What an engine runs for this step."""
        return [self.kernel_plan()] if self.function else []

    def branches(self, term: "Term", game: Game, side: int) -> list[tuple[float, "Player"]]:
        """If it draws a player at each move: those players, each with its chance."""
        return []

    def traits_of(self, term: "Term") -> Trait:
        """Those that it keeps with these arguments."""
        return self.traits

    def functions_of(self, term: "Term") -> list[str]:
        """The functions of the kernel that it runs with these arguments."""
        return [self.function] if self.function else []

    def kernel_plan(self, **settings: Any) -> StepPlan:
        return StepPlan(self.function, self.traits, **settings)

    def check(self, term: "Term", games: Sequence[Game]) -> None:
        """Raise an ArenaError if the term cannot be played on these boards."""
        for game in games:
            term.values(game)

    def sources(self, term: "Term") -> dict[str, str]:
        """By name, a hash of each piece of users' code that the term runs, and of its data."""
        own = {self.name: self.code.fingerprint} if self.code and self.is_users_code else {}
        return own | {file.path.name: file.fingerprint for file in term.files.values()}

    def is_weight(self, parameter: str) -> bool:
        """Would a number there be a weight, and not a setting such as a depth?"""
        return self.is_users_code or isinstance(self.parameters.get(parameter), BuiltInWeights)

    def title(self, term: "Term") -> str:
        """What a user would call the code that a term runs."""
        path = self.code.path if self.code else None
        return f"{self.name} in {path.name}" if path else self.name

    def assignments(self, term: "Term", names: Sequence[str]) -> list[str]:
        """These arguments of users' code as its own file would set them, a line or more each."""
        return [f"{name}={literal(term.arguments[name], len(name))}," for name in names]

    def as_typed(self, term: "Term") -> "Term":
        """The term, less any arguments that arena has filled in."""
        return term

    def written_out(self, term: "Term") -> "Term":
        """The term, with any default that has weights to tune."""
        return term

    def write(self, term: "Term", spell: "Spelling") -> str:
        """The term as a spec. `spell` has been applied to it, but not to the terms inside it."""
        written: list[str] = []
        is_unnamed, places = True, iter(self.parameters.items())
        for key, value in term.arguments.items():
            name, parameter = next(places, ("", None))
            is_unnamed &= name == key and isinstance(parameter, Setting) and parameter.positional
            written.append(("" if is_unnamed else f"{key}=") + _write_value(value, spell))
        return write_call(term.label, written)

    def __call__(self, *values: Any, **arguments: Any) -> Any:
        term = self.bind(values, arguments)
        return term if self.is_utility else Player((term,))

    def bind(self, values: tuple[Any, ...], arguments: Mapping[str, Any]) -> "Term":
        """This definition with checked arguments."""
        if len(values) > len(self.parameters):
            takes = ", ".join(self.parameters) or "no arguments"
            raise ArenaError(f"{self.name} was given too many arguments: it takes {takes}")
        by_case = {name.lower(): name for name in self.parameters}
        given: dict[str, Any] = {}
        for spelled, value in [*zip(self.parameters, values, strict=False), *arguments.items()]:
            name = spelled if spelled in self.parameters else by_case.get(spelled.lower(), spelled)
            if name in given:
                raise ArenaError(f"{self.name} was given {name} twice")
            if name not in self.parameters and not self.takes_any_keyword:
                advice = suggestion(name, self.parameters)
                raise ArenaError(f"{self.name} has no parameter {name}: {advice}")
            given[name] = self.parameters.get(name, Setting()).check(f"{self.name}'s {name}", value)
        for name in self.required:
            if name not in given:
                problem = f"{self.name} needs a value for {name}"
                if self.inputs:
                    passed = ", ".join(self.inputs)
                    problem += f": arena passes it only {passed}, so give the rest defaults"
                raise ArenaError(problem)
        return Term(self, given, self.name)

    def __add__(self, other: Any) -> Any:
        """A chain of steps. Utilities add up to a utility instead."""
        return self.bind((), {}) + other

    def add(self, term: "Term", other: Any) -> Any:
        """`term + other`."""
        return as_player(term) + other

    def __radd__(self, other: Any) -> "Player":
        return as_player(other) + self

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}>"


@dataclass(frozen=True, eq=False)
class Term:
    """A step or a utility, with the arguments that it was given."""

    definition: Definition
    arguments: Mapping[str, Any]
    label: str  # the name or the path that the spec used

    def values(self, game: Game) -> dict[str, Any]:
        """A function's keyword arguments: those given, and the defaults that arena keeps."""
        values: dict[str, Any] = {}
        for name, parameter in self.definition.parameters.items():
            value = self.arguments.get(name, parameter)
            if isinstance(value, BuiltInWeights):
                values[name] = value.default(game)
            elif isinstance(value, Tunable | TunableTable):
                values[name] = default_of(value.default)
            elif name in self.arguments:
                values[name] = default_of(value)
                if isinstance(parameter, BuiltInWeights) and (why := parameter.misfit(game, value)):
                    raise ArenaError(f"in {self}, {name} {why}")
        return values

    @property
    def files(self) -> dict[str, DataFile]:
        return {name: v for name, v in self.arguments.items() if isinstance(v, DataFile)}

    def with_paths(self, place: Callable[[Path], str]) -> "Term":
        """With each of its data files said to be where `place` puts it."""
        files = self.files.items()
        return self.with_arguments({k: replace(f, path=Path(place(f.path))) for k, f in files})

    def setting(self, name: str) -> Any:
        return self.arguments.get(name, getattr(self.definition.parameters[name], "default", None))

    def write(self, spell: "Spelling") -> str:
        term = spell(self)
        if term is None:
            return self.definition.body.write(spell) if self.definition.body else self.label
        return term.definition.write(term, spell)

    def walk(self) -> Iterator["Term"]:
        """This term and every term inside it."""
        yield self
        for value in [self.definition.body, *self.arguments.values()]:
            if isinstance(value, Player | Term):
                yield from value.walk()

    def with_arguments(self, arguments: Mapping[str, Any]) -> "Term":
        return replace(self, arguments={**self.arguments, **arguments})

    def __add__(self, other: Any) -> Any:
        return self.definition.add(self, other)

    def __str__(self) -> str:
        return self.write(_from_here)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self._meaning() == other._meaning()

    def __hash__(self) -> int:
        return hash(self._meaning())

    def _meaning(self) -> tuple[object, ...]:
        code = self.definition.code
        return self.definition.name, code and code.fingerprint, frozenset(self.arguments.items())


# Gives a term as it is to be written in a spec, or None to have its body written instead.
Spelling = Callable[[Term], Term | None]


@dataclass(frozen=True, eq=False)
class Player:
    """Narrows the legal moves, step by step. A game picks at random from what is left."""

    _terms: tuple[Term, ...]

    def choices(self, position: Position) -> list[int]:
        """Every move that this player might make."""
        from arena.workers.asking import choices

        return choices(self, position)

    def analyse(self, position: Position) -> "Analysis":
        """What this player makes of each move, and what its choice cost."""
        from arena.workers.asking import analyse

        return analyse(self, position)

    @property
    def steps(self) -> tuple[Term, ...]:
        """The chain, with the steps of each named chain in its place."""
        bodies = ((term, term.definition.body) for term in self._terms)
        return tuple(step for term, body in bodies for step in (body.steps if body else (term,)))

    @property
    def has_users_code(self) -> bool:
        return any(term.definition.is_users_code for term in self.walk())

    @property
    def is_mixed(self) -> bool:
        return any(term.definition.has_branches for term in self.walk())

    def branches(self, game: Game, side: int) -> list[tuple[float, "Player"]]:
        """If it is a mix on that side: the chains that it draws from, each with its chance."""
        return [each for step in self.steps for each in step.definition.branches(step, game, side)]

    def plan(self, seat: Seat) -> Plan:
        if branches := self.branches(seat.game, seat.side):
            chains = [Branch(chance, player.plan_chain(seat)) for chance, player in branches]
            return Plan(chains, is_mixed=True)
        return Plan.of(*self.plan_chain(seat))

    def plan_chain(self, seat: Seat) -> list[StepPlan]:
        """For a player that is no mix in that seat."""
        return [plan for step in self.steps for plan in step.definition.plan(step, seat)]

    def check(self, games: Sequence[Game]) -> None:
        """Refuse what cannot play on these boards."""
        for term in dict.fromkeys(self.walk()):
            term.definition.check(term, games)

    def walk(self) -> Iterator[Term]:
        for term in self._terms:
            yield from term.walk()

    def mapped(self, change: Callable[[Term], Term]) -> "Player":
        """With that change made to each of its steps, and to those of the players inside them."""

        def changed(term: Term) -> Term:
            players = {k: v for k, v in term.arguments.items() if isinstance(v, Player)}
            inner = {name: player.mapped(change) for name, player in players.items()}
            if (body := term.definition.body) and not term.definition.built_in:
                term = replace(term, definition=replace(term.definition, body=body.mapped(change)))
            return change(term.with_arguments(inner))

        return Player(tuple(map(changed, self._terms)))

    def write(self, spell: Spelling) -> str:
        return " + ".join(term.write(spell) for term in self._terms)

    def __add__(self, other: Any) -> "Player":
        chain = Player(self._terms + as_player(other)._terms)
        if chain.is_mixed:
            raise ArenaError(f"in {shorten(str(chain))}, {MIX_IS_WHOLE}")
        return chain

    def __radd__(self, other: Any) -> "Player":
        return as_player(other) + self

    def __str__(self) -> str:
        return self.write(_from_here)

    def __repr__(self) -> str:
        return f"arena.player({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Player) and self.steps == other.steps

    def __hash__(self) -> int:
        return hash(self.steps)


def as_player(spec: Any) -> Player:
    from arena.specs.resolve import player

    return player(spec)


def as_typed(term: Term) -> Term:
    return term.definition.as_typed(term)


def by_name(term: Term) -> Term | None:
    """A spelling that does not depend on where the files are."""
    definition = term.definition
    is_users_chain = definition.body and not definition.built_in
    return None if is_users_chain else replace(term, label=definition.name)


def _from_here(term: Term) -> Term | None:
    """A spelling that gives this very term back, in this process and this folder."""
    from arena.specs.discovery import may_be_users

    code, name = term.definition.code, term.definition.name
    if term.definition.built_in and may_be_users(name):
        return replace(term, label=BUILT_IN_PREFIX + name)
    if term.definition.built_in or not code or not code.path:
        return by_name(term)
    is_plain = code.is_found_by_name and term.label == name
    return replace(term, label=name if is_plain else f"{code.path}:{name}")


def quote(text: str) -> str:
    mark = "'" if '"' in text and "'" not in text else '"'
    return mark + text.replace("\\", "\\\\").replace(mark, "\\" + mark) + mark


def write_call(name: str, arguments: list[str]) -> str:
    written = name if name.removeprefix(BUILT_IN_PREFIX).isidentifier() else quote(name)
    return f"{written}({', '.join(arguments)})" if arguments else written


def _write_value(value: Any, spell: Spelling) -> str:
    if isinstance(value, Player | Term):
        return value.write(spell)
    if isinstance(value, Tunable):
        numbers = [repr(value.default), repr(value.low), repr(value.high)]
        return write_call("tunable", [*numbers, "log=True"] if value.log else numbers)
    if isinstance(value, DataFile):
        return quote(value.path.as_posix())
    if isinstance(value, tuple):
        return f"[{', '.join(_write_value(item, spell) for item in value)}]"
    return quote(value) if isinstance(value, str) else repr(value)
