"""A book: what each built-in search chose, kept in SQLite so that nobody searches for it again."""

import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from arena.errors import ArenaError, RunFailed
from arena.game.board import Game
from arena.game.symmetry import rigid_symmetries
from arena.support.formats import check_format
from arena.support.notices import notice
from arena.support.paths import as_path
from arena.support.writing import disk_errors

FORMAT = 1
SEARCH_RULES = 1  # part of every key; raise it if a search ever comes to choose other moves
APPLICATION_ID = int.from_bytes(b"ttta")
SAVE_EVERY_SECONDS = 1.0
WAIT_FOR_LOCK_SECONDS = 60

_SCHEMA = """CREATE TABLE choices (
    board TEXT, player TEXT, position TEXT, cells TEXT, PRIMARY KEY (board, player, position)
) WITHOUT ROWID"""


def report_use(path: str | Path | None, use: Counter[str]) -> None:
    if path:
        notice(f"Book {path}: {use['hits']:,} hits, {use['searches']:,} new searches.")


def prepare_book(path: str | Path | None, on_cluster: bool = False) -> Path | None:
    """Create the book if it is absent, or check that it is one. Gives its full path."""
    if path is not None and on_cluster:
        notice("The book is not used on a cluster, whose workers share no disk with this machine.")
    if path is None or on_cluster:
        return None
    path = as_path("book", path).resolve()
    with disk_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    with closing(Book(path)) as book, book.transaction() as database:
        if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
            database.execute(_SCHEMA)
            database.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            database.execute(f"PRAGMA user_version = {FORMAT}")
        if database.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise ArenaError(f"{path} is some other database, not a book: name another file")
        check_format(database.execute("PRAGMA user_version").fetchone()[0], FORMAT, path)
    return path


class Book:
    """One worker's connection."""

    def __init__(self, path: Path) -> None:
        self.path, self.use = path, Counter[str]()
        self._unsaved: dict[tuple[str, str, str], str] = {}
        self._saved_at = time.monotonic()
        with self._errors():
            self._database = sqlite3.connect(path, WAIT_FOR_LOCK_SECONDS, check_same_thread=False)

    def close(self) -> None:
        try:
            self._save()
        finally:
            self._database.close()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._errors(), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            yield self._database

    def look_up(self, key: tuple[str, str, str]) -> str | None:
        if key in self._unsaved:
            return self._unsaved[key]
        query = "SELECT cells FROM choices WHERE board = ? AND player = ? AND position = ?"
        with self._errors():
            rows = self._database.execute(query, key).fetchall()
        return rows[0][0] if rows else None

    def add(self, key: tuple[str, str, str], cells: str) -> None:
        self._unsaved[key] = cells
        if time.monotonic() - self._saved_at > SAVE_EVERY_SECONDS:
            self._save()

    def _save(self) -> None:
        if self._unsaved:
            rows = [(*key, cells) for key, cells in self._unsaved.items()]
            with self.transaction() as database:
                database.executemany("INSERT OR REPLACE INTO choices VALUES (?, ?, ?, ?)", rows)
        self._unsaved, self._saved_at = {}, time.monotonic()

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise RunFailed(f"cannot use the book {self.path}: {error}") from None
        except sqlite3.DatabaseError as error:
            problem = f"is damaged, or not a book ({error})"
            raise ArenaError(f"{self.path} {problem}: name another file") from None


@dataclass
class Section:
    """The choices on one board of one search, which must be repeatable."""

    book: Book
    game: Game
    player: str
    is_symmetric: bool  # if so, one entry serves all the mirror images of a position

    def recall(self, cells: str, options: list[int]) -> list[int]:
        key, origin = self._key(cells, options)
        offered = {str(at): cell for at, cell in enumerate(origin) if key[2][at] == "."}
        known = str(self.book.look_up(key)).split()
        if not known or not all(cell in offered for cell in known):
            return []  # a damaged entry is searched again
        self.book.use["hits"] += 1
        return [offered[cell] for cell in known]

    def remember(self, cells: str, options: list[int], chosen: list[int]) -> None:
        key, origin = self._key(cells, options)
        self.book.use["searches"] += 1
        self.book.add(key, " ".join(str(origin.index(cell)) for cell in chosen))

    def _key(self, cells: str, options: list[int]) -> tuple[tuple[str, str, str], list[int]]:
        """The key of the position's lowest image, and the cell that each of its cells came from."""
        # An empty cell that an earlier step has ruled out is part of the question: it stays `-`.
        marks = np.frombuffer(cells.replace(".", "-").encode(), np.uint8).copy()
        marks[options] = ord(".")
        symmetries, player = rigid_symmetries(self.game), self.player
        if not self.is_symmetric:
            symmetries, player = symmetries[:1], f"{player} unmirrored"
        images = np.ascontiguousarray(marks[symmetries]).view(f"S{len(marks)}").ravel()
        lowest = images.argmin()
        return (self.game.name, player, images[lowest].decode()), symmetries[lowest].tolist()
