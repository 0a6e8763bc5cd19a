"""Call a JavaScript function, through host.cjs in Node."""

import json
import random
import re
import shutil
from functools import cached_property
from pathlib import Path
from typing import Any

from arena.engine.watch import Watch
from arena.errors import FAILS_TO_LOAD, ArenaError, Fault, Unreadable, shorten, suggestion
from arena.game.board import Game
from arena.outside import chance
from arena.outside.bots.functions.convention import Interruption, Question, Reply
from arena.outside.bots.functions.javascript.scripts import has_p5, pages_with, scripts_of
from arena.outside.bots.functions.source.outline import Outline
from arena.outside.bots.functions.source.players import all_functions
from arena.outside.bots.functions.source.variables import Variables
from arena.outside.bots.functions.subject import GRACE_SECONDS
from arena.outside.bots.functions.wiring import GLOBAL, Signature, Signatures, Wiring
from arena.outside.bots.process import Process
from arena.outside.plugins.answers import MAX_DETAIL
from arena.support.notices import notice
from arena.support.watchdog import TooSlow

HOST = Path(__file__).with_name("host.cjs")
_NOT_DEFINED = re.compile(r"ReferenceError: (\S+) is not defined")
_INFINITY = re.compile(r'("(?:\\.|[^"\\])*")|Infinity')  # outside a text. JSON has no word for it.
_UNDEFINED = object()


class NoFunction(Fault):
    """The file loads, but lacks it."""


def node() -> str:
    if found := shutil.which("node"):
        return found
    raise ArenaError("a JavaScript function needs Node, and node is not found: install it")


class JavaScriptFunction:
    """Its Node process has one copy of the file, which is loaded at the first question."""

    def __init__(self, path: Path, game: Game, wiring: Wiring, watch: Watch, owner: str) -> None:
        self._path, self._game, self._wiring, self._watch = path.resolve(), game, wiring, watch
        command = node(), "--no-warnings", str(HOST), str(self._path)
        # Equal processes are one, so the owner says all that makes this copy what it is.
        owner = f"{owner} {wiring.name} {wiring.board_in} {list(wiring.keywords)}"
        self.process = Process(command, str(self._path.parent), owner)
        self.page_read = ""  # what it has asked of its page, and so been told nothing of
        self.scripts, self._not_run = scripts_of(self._path)
        self._typed, self._is_new_game = path, False

    @property
    def source(self) -> str:
        return "\n".join(script.text for script in self.scripts)

    @property
    def lines_left_out(self) -> set[int]:
        """Counted from 0, in `source`."""
        found, start = set[int](), 0
        for script in self.scripts:
            found |= {start + line for line in script.left_out}
            start += script.text.count("\n") + 1
        return found

    @cached_property
    def signatures(self) -> Signatures:
        return self.load()

    def load(self) -> Signatures:
        """A statement that starts its game, or fails for want of a page, is left out."""
        wiring = self._wiring
        settable = tuple(n.removeprefix(f"{GLOBAL}.") for n in (wiring.board_in, *wiring.keywords))
        request = {"name": wiring.name, "boardIn": wiring.board_in, "hasP5": has_p5(self._not_run)}
        while True:
            scripts = [each.as_run(wiring.name, settable) for each in self.scripts]
            said = self._exchange(request | {"load": scripts})
            if "loadError" not in said:
                break
            self.process.stop()
            may_go_on = said["mayGoOn"] or self.lines_left_out
            if not (may_go_on and self._leave_out(said["places"])):
                detail = self._with_cause(said["loadError"])
                raise Fault("error", f"{FAILS_TO_LOAD}: {detail}")
        if "signatures" not in said:
            self.process.stop()
            raise NoFunction("error", f"{FAILS_TO_LOAD}: it has no function {wiring.name}")
        if said.get("pageRead") and not self._uses_page:
            del said["pageRead"]
        self._note_inputs(said)
        return Signatures(*(each and Signature(*each) for each in said["signatures"]))

    def new_game(self) -> None:
        self._is_new_game = True

    def ask(self, question: Question, cells: str, **trial: float) -> Reply:
        """The host asks for each draw, so that it is seeded and followed as a plug-in's is."""
        inputs = self._wiring.inputs(self.signatures, question, self._game, cells)
        call = inputs._asdict() | {"moveIn": self._wiring.move_in, "isNewGame": self._is_new_game}
        said, self._is_new_game = self.send(call | trial), False
        while "draw" in said:
            if not said["draw"]:
                chance.note_use("it calls Math.random")
            said = self.send(random.randrange(said["draw"] or 2**32))
        interruption = said.get("interruption") and Interruption(*said["interruption"])
        return Reply(said.get("answer"), said.get("board"), interruption)

    def written(self, question: Question, cells: str) -> str:
        """The call for a position, as JavaScript would write it."""
        inputs = self._wiring.inputs(self.signatures, question, self._game, cells)
        rest, keywords = inputs.arguments[::-1], inputs.keywords
        given = [
            rest.pop() if rest and name not in keywords else keywords.get(name, _UNDEFINED)
            for name in self.signatures.function.names
        ]
        while given and given[-1] is _UNDEFINED:
            given.pop()
        return self._wiring.written(self.signatures, inputs, given + rest[::-1], _as_javascript)

    def written_answer(self, answer: Any) -> str:
        return _as_javascript(_UNDEFINED if answer is None else answer)[:MAX_DETAIL]

    def send(self, message: Any) -> Any:
        if not self.process.is_running:
            self.load()
        self._note_inputs(said := self._exchange(message))
        if "error" in said:
            raise TooSlow if said["isTooSlow"] else Fault("error", self._with_cause(said["error"]))
        return said

    def _exchange(self, message: Any) -> Any:
        line = _INFINITY.sub(lambda found: found[1] or "1e999", json.dumps(message))
        return self.process.ask(line, _parse, self._watch)

    def _leave_out(self, places: list[tuple[str, int]]) -> bool:
        """The innermost statement of the set-up that is at one of these files and lines."""
        for file, line in places:
            for number, script in enumerate(self.scripts):
                if str(script.path) == file and (new := script.without_statement_at(line - 1)):
                    self.scripts[number] = new
                    return True
        return False

    @cached_property
    def _uses_page(self) -> bool:
        """Does the bot read anything that the set-up has made of what it read from the page?"""
        variables = Variables(Outline(self.source, False), self._wiring, self.lines_left_out)
        return bool(variables.not_given(variables.from_page & variables.read.keys(), ()))

    def _note_inputs(self, said: dict[str, Any]) -> None:
        if said.get("chance"):
            chance.note_use(said["chance"])
        if said.get("pageRead"):
            self.page_read = said["pageRead"]
            chance.note_missing_input(f"reads {self.page_read} from its page")

    def _with_cause(self, error: str) -> str:
        """A name that another script may define is not held against the bot."""
        error, missing = error[:MAX_DETAIL], _NOT_DEFINED.match(error)
        if missing and self._not_run:
            cause = f"arena does not run {shorten(', '.join(self._not_run), 200)}"
        elif missing and (page := next(pages_with(self._typed), None)):
            cause = f"To load the other scripts of its page, give {page}:{self._wiring.name}"
        else:
            return error
        chance.note_missing_input(f"needs {missing[1]} from another script")
        return f"{error}. {cause}"


class JavaScriptSubject:
    def __init__(self, path: Path, game: Game, wiring: Wiring, watch: Watch) -> None:
        self._path, self._name, self._watch = path, wiring.name, watch
        self._function = JavaScriptFunction(path, game, wiring, watch, "detection")
        self.tunables = dict[str, Any]()
        self.reload()
        self.source, self.lines_left_out = self._function.source, self._function.lines_left_out

    def close(self) -> None:
        self._function.process.stop()
        if read := self._function.page_read:
            notice(f"{self._path.name} reads {read} from its page, which is blank in arena.")

    def evaluate(self, expression: str) -> Any:
        with self._watch.calling(GRACE_SECONDS):
            return self._function.send({"evaluate": expression}).get("value")

    def reload(self) -> None:
        self._function.process.stop()
        try:
            with self._watch.loading():
                self.signatures = self._function.signatures = self._function.load()
        except NoFunction:
            names = all_functions(Outline(self._function.source, is_python=False))
            advice = suggestion(self._name, names.keys() - {self._name})
            if self._name in names:
                advice = "it is made only when its game calls the function around it"
            raise Unreadable(f"{self._path.name} has no function {self._name}: {advice}") from None
        except Fault as fault:
            raise ArenaError(f"{self._path.name} {fault}") from None

    def probe(self, question: Question, cells: str, seed: int, seconds: float) -> Reply:
        with self._watch.calling(GRACE_SECONDS):
            return self._function.ask(question, cells, seed=seed, seconds=seconds)


def _as_javascript(value: Any) -> str:
    return "undefined" if value is _UNDEFINED else json.dumps(value, ensure_ascii=False)


def _parse(line: str) -> Any:
    try:
        return dict(json.loads(line))
    except (ValueError, TypeError):
        raise Fault("illegal", f"wrote {shorten(line)} straight to arena's channel") from None
