"""Read a config: a TOML file whose keys are a command's flags."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.cli.options import given
from arena.errors import ArenaError, positive, shorten, suggestion, whole_number
from arena.game.board import Game
from arena.specs.groups import MAX_PLAYERS
from arena.specs.resolve import Written
from arena.support.paths import is_folder, locate
from arena.support.reading import read_text
from arena.support.toml import parse_toml

# The singular is the flag's name, and the plural is the list's.
_OTHER_NUMBER = {"board": "boards", "boards": "board", "player": "players", "players": "player"}
_THOUSANDS = re.compile(r"[0-9]{1,3}([,_' \u00a0\u202f][0-9]{3})+")


@dataclass(frozen=True)
class _Origin:
    """The file that a setting came from."""

    path: Path
    text: str

    def place_of_key(self, key: str) -> str:
        return self._place(rf"^[ \t\[\"']*{re.escape(key)}[\"' \t]*[=\].]")

    def spec(self, text: str) -> Written:
        place = self._place(rf"^[^#\n]*[\"'“‘]{re.escape(text)}[\"'”’]")
        return Written(text, self.path.parent, place)

    def _place(self, pattern: str) -> str:
        if found := re.search(pattern, self.text, re.MULTILINE):
            return f"{self.path}, line {self.text.count(chr(10), 0, found.start()) + 1}"
        return str(self.path)


def settings(options: dict[str, Any], *config_only: str) -> tuple[dict[str, Any], bool]:
    """A command's keywords, from its flags or else its config; and whether to print JSON."""
    keys = {*options, *config_only, "json"} - {"config", "as_json"}
    chosen = read_config(options["config"], keys) if options["config"] else {}
    if options["config"] and not (chosen or options.get("player") or options.get("players")):
        raise ArenaError(f"{options['config']} is empty: was it saved? arena init writes examples")
    as_json = chosen.pop("json", False) or options["as_json"]
    return chosen | given(options), as_json


def read_config(path: Path, keys: Collection[str]) -> dict[str, Any]:
    if is_folder(path) or path.suffix.lower() == ".py":
        raise ArenaError(f"{path} is no TOML config: to name players, write -p {path}")
    origin = _Origin(path, read_text(path))
    found: dict[str, Any] = {}
    for written, value in parse_toml(origin.text, path).items():
        key = re.sub("[- ]", "_", written.strip().lower())
        key = key if key in keys else _OTHER_NUMBER.get(key, key)
        try:
            if key not in keys:
                raise ArenaError(f"unknown key {shorten(written)}: {suggestion(key, keys)}")
            if key in found:
                raise ArenaError(f"{key} is set twice")
            found[key] = (_READERS.get(key) or _text)(key, value, origin)
        except ArenaError as error:
            raise ArenaError(f"{origin.place_of_key(written)}: {error}") from None
    return found


def _text(key: str, value: Any, origin: _Origin) -> str:
    if not isinstance(value, str):
        raise ArenaError(f"{key} must be text in quotes, not {shorten(value)}")
    return value


def _number(key: str, value: Any) -> Any:
    """A number, also one in quotes with its thousands marked."""
    if not isinstance(value, str):
        return value
    text = value.strip()
    if _THOUSANDS.fullmatch(text) and text[0] != "0":
        text = re.sub("[^0-9]", "", text)
    if re.fullmatch("[0-9]{1,30}", text):
        return int(text)
    # "1.000" is one in some countries, and a thousand in others.
    if re.fullmatch(r"[0-9]+\.[0-9]+", text) and not re.fullmatch(r"[1-9][0-9]{0,2}\....", text):
        return float(text)
    raise ArenaError(f"{key} must be a number without quotes, not {shorten(value)}")


def _count(key: str, value: Any, origin: _Origin) -> int:
    if isinstance(value, float) and value < 1000:  # 1.000 reads as 1.0
        raise ArenaError(f"{key} must be a whole number with no point in it, not {value}")
    lowest = {"seed": 0, "openings": 0, "jobs": -1}.get(key, 1)
    return whole_number(key, _number(key, value), lowest)


def _amount(key: str, value: Any, origin: _Origin) -> float:
    if isinstance(value, str) and "," in value:  # "1,500" may be one and a half
        raise ArenaError(f"{key} must be a number such as 1.5 or 1500, not {shorten(value)}")
    return positive(key, _number(key, value))


def _path(key: str, value: Any, origin: _Origin) -> Path:
    if re.search(r"[\x00-\x1f]", _text(key, value, origin)):
        raise ArenaError(f"{key} is {shorten(value)}: put a path with \\ in 'single' quotes")
    return locate(origin.path.parent, value)


def _boards(key: str, value: Any, origin: _Origin) -> list[Game]:
    return [Game(board) for board in (value if isinstance(value, list) else [value])]


def _board(key: str, value: Any, origin: _Origin) -> Game:
    first, *others = _boards(key, value or "", origin)
    if others:
        raise ArenaError("this command takes one board: run it for each in turn")
    return first


def _moves(key: str, value: Any, origin: _Origin) -> list[str]:
    listed = value if isinstance(value, list) else [value]
    return [_text(f"each opening in {key}", each, origin) for each in listed]


def _spec(key: str, value: Any, origin: _Origin) -> Written:
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    return origin.spec(_text(key, value, origin))


def _specs(key: str, value: Any, origin: _Origin) -> list[Written] | dict[str, Written]:
    if isinstance(value, list | dict) and len(value) > MAX_PLAYERS:
        raise ArenaError(f"{key} has {len(value):,} entries, over the limit of {MAX_PLAYERS}")
    if not isinstance(value, dict):
        specs = value if isinstance(value, list) else [value]
        return [_spec(f"each of the {key}", spec, origin) for spec in specs]
    for name, spec in value.items():
        if not isinstance(spec, str):
            advice = f"a setting goes above [{key}], and a name with a dot needs quotes"
            raise ArenaError(f"{shorten(name)} in [{key}] is not a spec in quotes: {advice}")
    return {name: origin.spec(spec) for name, spec in value.items()}


def _table(key: str, value: Any, origin: _Origin) -> dict[str, Any]:
    """With TOML's dotted keys, such as o.growth, joined up again."""
    if not isinstance(value, dict):
        raise ArenaError(f"{key} must be a table: put [{key}] above its lines")
    flat = {name: item for name, item in value.items() if not isinstance(item, dict)}
    for outer in value.keys() - flat.keys():
        flat |= {f"{outer}.{name}": item for name, item in value[outer].items()}
    return flat


def _switch(key: str, value: Any, origin: _Origin) -> bool:
    if not isinstance(value, bool | str) or str(value).lower() not in ("true", "false"):
        raise ArenaError(f"{key} must be true or false, not {shorten(value)}")
    return str(value).lower() == "true"


_READERS: dict[str, Callable[[str, Any, _Origin], Any]] = {
    **dict.fromkeys(("games", "seed", "openings", "jobs", "trials"), _count),
    **dict.fromkeys(("time_limit", "move_timeout", "memory_limit"), _amount),
    **dict.fromkeys(("out", "book", "opening_file"), _path),
    **dict.fromkeys(("players", "against"), _specs),
    "board": _board,
    "boards": _boards,
    "moves": _moves,
    "player": _spec,
    "json": _switch,
    "ranges": _table,
}
