"""The languages of an exported file, and how to run each."""

import sys
from dataclasses import dataclass
from pathlib import Path

from arena.errors import ArenaError, one_of


@dataclass(frozen=True)
class Language:
    name: str
    title: str
    default_file: str
    commands: tuple[tuple[str, ...], ...] = ()  # any that build {file}, then the one that runs it
    suffixes: tuple[str, ...] = ()  # other than the default file's


_BUILD_CSHARP = "mcs", "-define:ARENA_MAIN", "-out:bot.exe", "{file}"
_ALL = (
    Language("python", "Python", "bot.py", ((sys.executable, "-I", "{file}"),)),
    Language("javascript", "JavaScript", "bot.js", (("node", "{file}"),), (".mjs", ".cjs")),
    Language("csharp", "C#", "Bot.cs", (_BUILD_CSHARP, ("mono", "bot.exe"))),
    Language("java", "Java", "Bot.java", (("javac", "{file}"), ("java", "-cp", ".", "{class}"))),
    Language("json", "JSON", "bot.json"),
)
LANGUAGES = {language.name: language for language in _ALL}
_BY_SUFFIX = {
    suffix: each for each in _ALL for suffix in (Path(each.default_file).suffix, *each.suffixes)
}


def language_for(to: str | None, out: Path | None) -> Language:
    """The one that is named, by `to` or by the file's suffix."""
    implied = _BY_SUFFIX.get(out.suffix.lower()) if out else None
    if to is None and not implied:
        raise ArenaError(f"name a language with --to: {', '.join(LANGUAGES)}")
    spelled = str(to).strip().lower().replace("c#", "cs")
    named = _BY_SUFFIX.get(f".{spelled}") if to else implied
    named = named or LANGUAGES[one_of("--to", to, LANGUAGES)]
    if implied not in (None, named):
        raise ArenaError(f"{out} is no name for a {named.title} file: try {named.default_file}")
    return named
