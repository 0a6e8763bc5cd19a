"""What a player's games depend on besides its spec and its source: other files, and libraries."""

import re
import sys
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import cast

from arena.outside.bots import Bot, on_disk
from arena.outside.mentions import code_in, is_code, is_export, named_by_files
from arena.outside.plugins.inventory import inventory_of, sources_of
from arena.players.player import Player, Term
from arena.players.steps import goes_by_the_clock
from arena.support.formats import file_hash, short_hash

# A library's files differ from system to system, so its name says on which they were hashed.
_LIBRARY = re.compile(r"the library \w+ for \w+")
_LIBRARY_SUFFIXES = {".py", ".so", ".pyd"}

# These are sought in code of any language, compiled or not.
_CHANCE = re.compile(
    r"\b(?:s?rand|\w*rand(?:48|_r|int|range)|\w*random\w*|\w*shuffle|secrets|getentropy"
    r"|uuid[14]?|NewGuid)\b",
    re.IGNORECASE,
)
_CLOCK = re.compile(
    r"\btime(?=\s*\(|\.(?:time|now|Now)\b|[\0@])|(?<=from )time\b|\b(?:clock(?=\s*\(|[\0@])"
    r"|clock_gettime|gettimeofday|localtime|perf_counter|monotonic|datetime|hrtime|Date\.now"
    r"|new Date|performance\.now|currentTimeMillis|nanoTime|DateTime|\w*TickCount\w*|Stopwatch"
    r"|java/time|Time\.now|Time::HiRes)\b|(?:system|steady)_clock"
)
# In Python, `random.choice` and its like are seeded by game. These are not.
_UNSEEDED = {
    *("Random", "SystemRandom", "RandomState", "default_rng", "seed", "urandom"),
    *("secrets", "uuid", "time", "timeit", "datetime"),
}


def files_of(player: Player) -> list[Path]:
    """Those that its code names, but for the Python that travels with it."""
    found: list[Path] = []
    for source in sources_of(player):
        own = {source.path, *(helper.path for helper in source.helpers)}
        found += [path for path in named_by_files([source.path], [Path()]) if path not in own]
    for term in on_disk(player):
        found += cast(Bot, term.definition).own_files(term)
    return list(dict.fromkeys(found))


def hashes_for(player: Player) -> dict[str, str]:
    """By name, and not by place, so that a project can move."""
    by_name = defaultdict(list)
    for path in files_of(player):
        by_name[path.name].append(file_hash(path))
    for library in inventory_of([player]).libraries:
        if places := _places_of(library):
            stamps = tuple(
                (path, path.stat().st_ctime_ns, path.stat().st_mtime_ns) for path in places
            )
            by_name[f"the library {library} for {sys.platform}"].append(_hash_of_all(stamps))
    return {name: " ".join(sorted(by_name[name])) for name in sorted(by_name)}


def changed(old: dict[str, str], new: dict[str, str]) -> list[str]:
    """The names that differ between two results of `hashes_for`."""
    names = old.keys() | new.keys()
    names -= {name for name in old.keys() ^ new.keys() if _LIBRARY.fullmatch(name)}
    return sorted(name for name in names if old.get(name) != new.get(name))


def _places_of(library: str) -> list[Path]:
    with suppress(ImportError, ValueError):
        if spec := find_spec(library):
            folders = map(Path, spec.submodule_search_locations or ())
            paths = [path for folder in folders for path in sorted(folder.rglob("*"))]
            paths = paths or [Path(spec.origin or "")]
            return [path for path in paths if path.suffix in _LIBRARY_SUFFIXES and path.is_file()]
    return []


@lru_cache(maxsize=64)
def _hash_of_all(stamps: tuple[tuple[Path, int, int], ...]) -> str:
    """A whole class may use one large library. The times tell when to read it again."""
    return short_hash(" ".join(file_hash(path) for path, *_ in stamps))


def chance_named_by(player: Player) -> str:
    """Such as "bot.c names rand", if a bot whose draws arena cannot see has one in its own code."""
    for term in on_disk(player):
        bot = cast(Bot, term.definition)
        if bot.hides_its_draws(term) and (found := _search([_CHANCE, _CLOCK], bot, term)):
            return found
    return ""


def may_vary(player: Player) -> bool:
    """Might it play other games from the same seed, though nothing has been changed?"""
    if goes_by_the_clock(player) or inventory_of([player]).names & _UNSEEDED:
        return True
    unseeded = [_CLOCK, re.compile(r"\bcrypto\b")]
    seen = (term for term in on_disk(player) if term.definition.may_draw)
    return bool(chance_named_by(player)) or any(
        _search(unseeded, cast(Bot, term.definition), term) for term in seen
    )


def _search(patterns: list[re.Pattern[str]], bot: Bot, term: Term) -> str:
    texts = {path.name: code_in(path) for path in bot.own_files(term) if _is_users_code(path)}
    for name, text in (texts | {"its command": bot.inline_code(term)}).items():
        for pattern in patterns:
            if found := pattern.search(text):
                return f"{name} names {found[0]}"
    return ""


def _is_users_code(path: Path) -> bool:
    return is_code(path) and not is_export(path)
