"""The files that some code names, in any language: its helpers, its libraries and its data."""

import os
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from arena.errors import ArenaError
from arena.outside.libraries import is_library
from arena.outside.plugins.code import Source
from arena.support.paths import is_file
from arena.support.seal import is_unedited

MAX_FILES = 2_000
MAX_BYTES = 2**26  # that are searched in one file
MAX_LEXED_BYTES = 200_000  # a longer source is searched with its comments

_JAVASCRIPT = ".js", ".mjs", ".cjs", ".ts", ".json", "/index.js"
# By a file's suffix, what may follow the name of a module that it imports.
_ENDINGS = {
    **dict.fromkeys(_JAVASCRIPT[:4], _JAVASCRIPT),
    **dict.fromkeys((".pl", ".pm"), (".pl", ".pm")),
    **dict.fromkeys((".exe", ".dll"), (".dll",)),
    **{each: (each,) for each in ".py .class .java .go .jl .lua .php .r .rb .sh .tcl".split()},  # noqa: SIM905
}
_FROM_A_COMMAND = ".class", ".py", "/__main__.py", ".js", ".pm"
_COMPILED = {"", ".class", ".dll", ".dylib", ".exe", ".jar", ".out", ".so"}
_CODE = {*_ENDINGS, *_COMPILED, ".awk", ".bat", ".cmd", ".htm", ".html", ".ipynb"}
_NEVER_READ = {".log", ".md", ".pyc"}
_SYSTEM = "/bin/", "/dev/", "/etc/", "/lib", "/proc/", "/sys/", "/usr/bin/", "/usr/lib"
_INTERPRETER = re.compile(
    r"(python|pypy|py|node|nodejs|deno|bun|java|mono|dotnet|perl|ruby|php|lua|luajit|Rscript|julia"
    r"|go|tclsh|g?awk|sh|bash|dash|zsh|cmd|powershell|pwsh|env|uv|npx|wine)[\d.]*(\.exe)?",
    re.IGNORECASE,
)
_WORD = re.compile(r"[\w$./\\-]{1,200}")
_IMPORT = re.compile(r".*\b(?:import\w*|require\w*|from|use|include|source|load|do)\b.*")
_UTF_16 = re.compile(rb"(?:[ -~]\0){3,}")  # as .NET keeps its strings


def is_interpreter(path: Path) -> bool:
    return bool(_INTERPRETER.fullmatch(path.name))


def is_code(path: Path) -> bool:
    return path.suffix.lower() in _CODE


def named_by_command(words: Sequence[str], folder: Path) -> list[Path]:
    """By a program's arguments, as `Bot` in `-cp out Bot`; and all that those files name."""
    names = dict.fromkeys([*words, *_WORD.findall(" ".join(words))])
    folders = [folder, *(folder / name for name in names if os.path.isdir(folder / name))]  # noqa: PTH112
    return named_by_files(_existing(names, folders, ("", *_FROM_A_COMMAND)), folders)


def named_by_files(files: Iterable[Path], folders: Sequence[Path]) -> list[Path]:
    """These, the files that they name, and so on. A name is sought beside it and in `folders`."""
    found = list(dict.fromkeys(path.resolve() for path in files))
    for path in found:  # which grows
        if len(found) < MAX_FILES and is_code(path) and not is_export(path):
            named = {each.resolve() for each in _named_in(path, [path.parent, *folders])}
            found += sorted(named.difference(found))
    return found


def is_export(path: Path) -> bool:
    """Is it a file that arena exported and nobody has edited, or what a compiler made of one?"""
    if path.suffix not in (".class", ".exe"):
        return path.suffix not in _COMPILED and is_unedited(path)
    name = path.stem.partition("$")[0].lower()
    sources = (p for p in path.parent.iterdir() if p.name.lower() in (f"{name}.java", f"{name}.cs"))
    return any(is_unedited(p) and p.stat().st_mtime <= path.stat().st_mtime for p in sources)


def code_in(path: Path) -> str:
    """A source without its comments, or a compiled file as text. Empty if it cannot be read."""
    with suppress(OSError, zipfile.BadZipFile):
        with path.open("rb") as file:
            data = file.read(MAX_BYTES)
        if path.suffix == ".jar":
            with zipfile.ZipFile(path) as jar:
                data = b"\0".join(map(jar.read, jar.namelist()))
        if b"\0" in data:
            wide = (text.replace(b"\0", b"") for text in _UTF_16.findall(data))
            return b"\0".join([data, *wide]).decode("latin-1")
        return _without_comments(path.name, data.decode(errors="replace"))
    return ""


@lru_cache(maxsize=256)
def _without_comments(name: str, text: str) -> str:
    from pygments import lexers, token, util  # slow to import, and most commands need none

    with suppress(util.ClassNotFound):
        if len(text) <= MAX_LEXED_BYTES:
            tokens = lexers.get_lexer_for_filename(name).get_tokens(text)
            prose = token.Comment, token.String.Doc
            return "".join(
                "\n" if any(kind in each for each in prose) else word for kind, word in tokens
            )
    return text


def _named_in(path: Path, folders: list[Path]) -> Iterator[Path]:
    text, suffix = code_in(path), path.suffix.lower()
    words = set(_WORD.findall(text))
    yield from _existing((word for word in words if re.search(r"[./\\]", word)), folders, [""])
    imports = "\n".join(
        line for line in text.splitlines() if len(line) < 500 and _IMPORT.match(line)
    )
    modules = words if suffix in _COMPILED else set(_WORD.findall(imports.replace("::", "/")))
    if suffix == ".py":
        modules = {module for module in modules if not is_library(module)}
        with suppress(ArenaError):
            yield from (helper.path for helper in Source.read(path).helpers if is_file(helper.path))
    if suffix in _JAVASCRIPT:
        folders = [*folders, *(folder / "node_modules" for folder in path.parents)]
    yield from _existing(modules, folders, _ENDINGS.get(suffix, ()))


def _existing(
    words: Iterable[str], folders: Sequence[Path], endings: Sequence[str]
) -> Iterator[Path]:
    """The files that these words name, with one of the endings. A dot may stand for a slash."""
    words = sorted(word.replace("\\", "/") for word in words)
    for folder in filter(os.path.isdir, dict.fromkeys(folders)):
        starts = {name.partition(".")[0] for name in os.listdir(folder)}  # noqa: PTH208
        for word in words:  # a compiled file has too many to ask the disk about each
            if re.split("[./]", word)[0] in starts or word[:1] in "./" or word[1:2] == ":":
                spellings = dict.fromkeys([word, re.sub(r"(?<=\w)\.", "/", word)])
                paths = (folder / (each + ending) for each in spellings for ending in endings)
                yield from filter(_may_be_read, paths)


def _may_be_read(path: Path) -> bool:
    is_systems = path.as_posix().startswith(_SYSTEM) or is_interpreter(path)
    return is_file(path) and path.suffix.lower() not in _NEVER_READ and not is_systems
