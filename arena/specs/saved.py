"""A player saved as TOML, which goes wherever a spec goes."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import tomli_w

from arena.errors import ArenaError
from arena.outside.bots import relocated
from arena.outside.plugins.code import Source
from arena.outside.plugins.live import LiveCode
from arena.players.player import Player, Term, by_name
from arena.support.formats import check_format
from arena.support.notices import notice
from arena.support.paths import relative_path
from arena.support.reading import read_python, read_text
from arena.support.toml import parse_toml
from arena.support.writing import write_file

FORMAT = 1
_GUARD = re.compile(r"^if .*__main__", re.MULTILINE)


def write(path: Path, player: Player, facts: Mapping[str, Any]) -> None:
    write_file(path, as_toml(path, player, facts))


def as_toml(path: Path, player: Player, facts: Mapping[str, Any]) -> str:
    """Its paths are relative to the file, so that it plays from any folder."""
    relative = partial(relative_path, start=path.parent)

    def spell(term: Term) -> Term | None:
        code, named = term.definition.code, by_name(relocated(term, relative).with_paths(relative))
        if named is None or term.definition.built_in or not code or not code.path:
            return named
        return replace(named, label=f"{relative(code.path)}:{named.label}")

    sources = fingerprints(player)
    for term in player.walk():
        code, name = term.definition.code, term.definition.name
        if isinstance(code, LiveCode) and code.path:
            sources[name] = Source.read(code.path).fingerprint  # as it will be when it is loaded
    head = {"format": FORMAT, "player": player.write(spell)}
    return tomli_w.dumps({**head, **facts, "sources": sources})


def obstacle(player: Player) -> str:
    """Why a function of this process cannot be loaded from a saved player, if it cannot."""
    for term in player.walk():
        code, name = term.definition.code, term.definition.name
        if code and not code.path:
            return f"{name} has no file: put it in ./strategies"
        is_in_script = isinstance(code, LiveCode) and code.is_found_by_name
        if is_in_script and code and code.path and not _GUARD.search(read_python(code.path)):
            guard = 'keep its own work under `if __name__ == "__main__":`'
            return f"{name} is loaded from {code.path.name}, so {guard}"
    return ""


def read(path: Path) -> tuple[str, Any]:
    """The spec, and the hashes that its plug-ins had."""
    settings = parse_toml(read_text(path), path)
    if not isinstance(settings.get("player"), str) or "format" not in settings:
        raise ArenaError(f"{path} is not a saved player, which has a format and a player key")
    check_format(settings["format"], FORMAT, path)
    return settings["player"], settings.get("sources")


def fingerprints(player: Player) -> dict[str, str]:
    """A hash of each source of users' code in a player, and of each file of data."""
    found: dict[str, str] = {}
    for term in player.walk():
        for name, fingerprint in term.definition.sources(term).items():
            if fingerprint not in found.get(name, ""):  # two files may use one name
                found[name] = f"{found.get(name, '')} {fingerprint}".strip()
    return found


def warn_of_changes(path: Path, sources: Any, player: Player) -> None:
    for name, fingerprint in fingerprints(player).items():
        if isinstance(sources, dict) and sources.get(name, fingerprint) != fingerprint:
            notice(f"{name} may have changed since {path} was saved: verify it again.")
