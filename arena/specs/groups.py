"""A spec that stands for many files: a folder, or a pattern such as class/*/bot.py:minimax."""

import glob
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from arena.errors import ArenaError, RunFailed, Unreadable
from arena.outside.plugins.code import Source
from arena.players.player import Player, quote
from arena.specs.built_ins import built_in_named
from arena.specs.discovery import may_be_plug_in, only_player, python_files
from arena.specs.resolve import Resolver, Spec, Written
from arena.specs.syntax import split_at_path
from arena.support.notices import notice
from arena.support.paths import is_file, is_folder, locate

MAX_PLAYERS = 256
_PATTERN = re.compile(
    r"(?P<start>[^*?]*)(.*[*?])(?P<end>[^*?:]*)(?P<function>:[\w$.]+)?", re.DOTALL
)


@dataclass(frozen=True)
class Member:
    """One file of a group. A bad one stops nobody else."""

    name: str
    player: Player | ArenaError
    source: Source | None = None


def is_group(spec: Spec) -> bool:
    """A word that is a whole built-in player means that player. Its folder is `./rules`."""
    built_in = built_in_named(text := _text(spec))
    is_player = built_in and not built_in.is_utility and not built_in.required
    return is_pattern(spec) or bool(text and not is_player and is_folder(path_of(spec)))


def is_pattern(spec: Spec) -> bool:
    found = _PATTERN.fullmatch(split_at_path(_text(spec))[1])
    return bool(found and not is_file(locate(_base(spec), "".join(found.groups()[:3]))))


def members(spec: Spec, resolver: Resolver) -> Iterator[Member]:
    return _matches(spec, resolver) if is_pattern(spec) else _folder(path_of(spec), resolver)


def path_of(spec: Spec) -> Path:
    return locate(_base(spec), _text(spec))


def _text(spec: Spec) -> str:
    return str(spec).strip() if isinstance(spec, str | Path | Written) else ""


def _base(spec: Spec) -> Path:
    return spec.base if isinstance(spec, Written) else Path()


def _folder(folder: Path, resolver: Resolver) -> Iterator[Member]:
    paths = python_files(folder)
    if not 0 < len(paths) <= MAX_PLAYERS:
        problem = f"{folder} has {len(paths)} .py files: it needs 1 to {MAX_PLAYERS}"
        if not paths:
            problem += f". Or give a pattern, such as {folder.as_posix()}/*/tictactoe.py:minimax"
        raise ArenaError(problem)
    used = {*paths, folder / "__pycache__"}
    for path in paths:
        source = None
        try:
            source = Source.read(path)
            tops = {helper.name.partition(".")[0] for helper in source.helpers}
            used |= {folder / f"{top}{suffix}" for top in tops for suffix in ("", ".py")}
            found = resolver.names.load(source) if may_be_plug_in(source) else {}
            spec = only_player(source, found) if found else quote(str(path))
            yield Member(path.stem, resolver.player(spec))
        except RunFailed:
            raise  # no fault of the file
        except ArenaError as error:
            yield Member(path.stem, error, source)
    if others := sorted(path.name for path in set(folder.glob("[!.]*")) - used):
        rule = "a player is a .py file whose name does not start with _"
        notice(f"Not entered from {folder}, as {rule}: {', '.join(others)[:1000]}")


def _matches(spec: Spec, resolver: Resolver) -> Iterator[Member]:
    before, pattern, after = split_at_path(_text(spec))
    found = _PATTERN.fullmatch(Path(pattern.replace("\\", "/")).expanduser().as_posix())
    assert found
    start, _, end, function = found.groups("")
    files = _files(whole := "".join(found.groups()[:3]), _base(spec))
    names = {file: file[len(start) : len(file) - len(end)] or file for file in files}
    missing = _folders_with_no_match(whole, _base(spec), files)
    for file in sorted([*files, *missing]):
        if file in missing:
            yield Member(file[len(start) :], missing[file])
            continue
        name, text = names[file], before + quote(file + function) + after
        try:
            yield Member(name, resolver.within(_base(spec)).player(text))
        except RunFailed:
            raise
        except ArenaError as error:
            yield Member(name, error)


def _folders_with_no_match(pattern: str, base: Path, files: list[str]) -> dict[str, Unreadable]:
    """In class/*/bot.py each folder is a student's, so one with no such file must not vanish."""
    parts = Path(pattern).parts
    depth = next(n for n, part in enumerate(parts, 1) if re.search("[*?]", part))
    if depth == len(parts) or parts[depth - 1] == "**":
        return {}
    found = {}
    for folder in sorted(_glob(Path(*parts[:depth]).as_posix(), base))[: MAX_PLAYERS + 1]:
        is_matched = any(Path(file).is_relative_to(folder) for file in files)
        if is_folder(base / folder) and not is_matched and not folder.name.startswith("_"):
            names = sorted(path.name for path in (base / folder).iterdir())
            if {"run.json", ".verdicts.json"}.isdisjoint(names):  # or it is arena's own
                held = f"It has {', '.join(names)[:200]}" if names else "It is empty"
                problem = f"{folder.as_posix()} has no {Path(*parts[depth:]).as_posix()}. {held}"
                found[folder.as_posix()] = Unreadable(problem)
    return found


def _glob(pattern: str, base: Path) -> Iterator[Path]:
    """Only * and ? are special."""
    return map(Path, glob.iglob(pattern.replace("[", "[[]"), root_dir=base, recursive=True))  # noqa: PTH207


def _files(pattern: str, base: Path) -> list[str]:
    """As in a folder, a name that starts with _ is a helper's."""
    matches = _glob(pattern, base)
    wanted = (p for p in matches if not p.name.startswith("_") or p.name == Path(pattern).name)
    files = sorted(islice((p.as_posix() for p in wanted if is_file(base / p)), MAX_PLAYERS + 1))
    if not 0 < len(files) <= MAX_PLAYERS:
        problem = f"over {MAX_PLAYERS} files, which is the limit" if files else "no file"
        raise ArenaError(f"the pattern {pattern} matches {problem}")
    return files
