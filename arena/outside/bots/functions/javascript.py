"""Call a JavaScript function, through host.cjs in Node."""

import json
import random
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from arena.engine.watch import Watch
from arena.errors import FAILS_TO_LOAD, ArenaError, Fault, Unreadable, shorten, suggestion
from arena.game.board import Game
from arena.outside import chance
from arena.outside.bots.functions.convention import Question, Reply
from arena.outside.bots.functions.subject import GRACE_SECONDS
from arena.outside.bots.process import Process
from arena.outside.plugins.answers import MAX_DETAIL, STARTS_A_GAME
from arena.support.notices import notice
from arena.support.reading import MAX_SOURCE_BYTES, read_text
from arena.support.watchdog import TooSlow

SUFFIXES = ".js", ".mjs", ".cjs"
GUARD = "`if (require.main === module)`"
HOST = Path(__file__).with_name("host.cjs")


def node() -> str:
    if found := shutil.which("node"):
        return found
    raise ArenaError("a JavaScript function needs Node, and node is not found: install it")


class JavaScriptFunction:
    def __init__(
        self,
        path: Path,
        name: str,
        game: Game,
        keywords: Mapping[str, Any],
        watch: Watch,
        owner: str,
    ) -> None:
        flags = "--experimental-vm-modules", "--no-warnings"
        command = node(), *flags, str(HOST), str(path.resolve()), name
        self.process = Process(command, str(path.resolve().parent), owner)
        self._game, self._keywords, self._watch = game, keywords, watch
        self.page_read = ""  # what it has asked of its page, and so been told nothing of

    def ask(self, question: Question, cells: str, **trial: float) -> Reply:
        """The host asks for each draw, so that it is seeded and followed as a plug-in's is."""
        arguments = question.arguments_for(self._game, cells)
        call = {"arguments": arguments, "board": question.arguments.index("board")}
        said = self.send(call | {"keywords": dict(self._keywords)} | trial)
        while "draw" in said:
            if not said["draw"]:
                chance.note_use("it calls Math.random")
            said = self.send(random.randrange(said["draw"] or 2**32))
        return Reply(said.get("answer"), said["board"])

    def written(self, question: Question, cells: str) -> list[str]:
        """The arguments of that call, as JavaScript would write them."""
        rest = list(map(json.dumps, question.arguments_for(self._game, cells)))[::-1]
        keywords = {name: json.dumps(value) for name, value in self._keywords.items()}
        names = self.send({"reload": True})["names"]
        texts = [keywords.get(name) or (rest.pop() if rest else "undefined") for name in names]
        while texts[-1:] == ["undefined"]:
            texts.pop()
        return texts + rest[::-1]

    def written_answer(self, answer: Any) -> str:
        return "undefined" if answer is None else json.dumps(answer)[:MAX_DETAIL]

    def send(self, message: Any) -> Any:
        line = json.dumps(message).replace("Infinity", "1e999")  # which JSON has no word for
        said = self.process.ask(line, _parse, self._watch)
        if said.get("chance"):
            chance.note_use(said["chance"])
        if said.get("pageRead"):
            self.page_read = said["pageRead"]
            chance.note_missing_input(f"reads {self.page_read} from its page")
        if "loadError" in said:
            advice = f". It seems that {STARTS_A_GAME}: {GUARD}" if said["startsGame"] else ""
            raise Fault("error", f"{FAILS_TO_LOAD}: {said['loadError'][:MAX_DETAIL]}{advice}")
        if "error" in said:
            raise TooSlow if said["isTooSlow"] else Fault("error", said["error"][:MAX_DETAIL])
        return said


class JavaScriptSubject:
    def __init__(
        self, path: Path, name: str, game: Game, keywords: Mapping[str, Any], watch: Watch
    ) -> None:
        self.source = read_text(path, MAX_SOURCE_BYTES)
        self._path, self._name, self._watch = path, name, watch
        self._function = JavaScriptFunction(path, name, game, keywords, watch, "detection")
        self.tunables = dict[str, Any]()
        self.reload()
        self.parameters = [name for name in self._required if name not in keywords]

    def close(self) -> None:
        self._function.process.stop()
        if read := self._function.page_read:
            notice(f"{self._path.name} reads {read} from its page, which is blank in arena.")

    def evaluate(self, expression: str) -> Any:
        with self._watch.calling(GRACE_SECONDS):
            return self._function.send({"evaluate": expression}).get("value")

    def reload(self) -> None:
        try:
            with self._watch.loading():
                said = self._function.send({"reload": True})
        except Fault as fault:
            raise ArenaError(f"{self._path.name} {fault}") from None
        if "functions" in said:
            advice = suggestion(self._name, said["functions"])
            raise Unreadable(f"{self._path.name} has no function {self._name}: {advice}")
        self.names, self._required = said["names"], said["names"][: said["required"]]

    def probe(self, question: Question, cells: str, seed: int, seconds: float) -> Reply:
        with self._watch.calling(GRACE_SECONDS):
            return self._function.ask(question, cells, seed=seed, seconds=seconds)


def _parse(line: str) -> Any:
    try:
        return dict(json.loads(line))
    except (ValueError, TypeError):
        raise Fault("illegal", f"wrote {shorten(line)} straight to arena's channel") from None
