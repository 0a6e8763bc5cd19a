"""The Parquet files that hold a run's games, and are the only record of its progress."""

import bisect
import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from arena.analysis.games import OPENING_NUMBER
from arena.errors import ArenaError
from arena.support.writing import write_file
from arena.tournament.store.numbering import Numbering

_LABEL = pa.dictionary(pa.int32(), pa.string())
SCHEMA = pa.schema(
    {
        "game": pa.int64(),
        **dict.fromkeys(("board", "x", "o", "winner", "reason", "detail"), _LABEL),
        "plies": pa.int16(),
        "moves": pa.large_string(),
        "opening": pa.int16(),
        **dict.fromkeys(("pair", "x_nodes", "o_nodes"), pa.int64()),
        **dict.fromkeys(("x_seconds", "o_seconds"), pa.float64()),
    }
)
WITH_CHOSEN_OPENINGS = SCHEMA.append(pa.field(OPENING_NUMBER, pa.int32()))
_ENCODINGS = {
    **dict.fromkeys(("game", "pair"), "DELTA_BINARY_PACKED"),
    "moves": "DELTA_LENGTH_BYTE_ARRAY",
}
_BY_DICTIONARY = ["board", "x", "o", "winner", "reason", "detail", "plies", "opening"]
_RUN = b"arena_run"  # in a part's metadata: the stamp of its run's last block


class BadPart(ArenaError):
    pass


class PartReader:
    """Reads a run's parts one by one, and keeps count of the games that they hold."""

    def __init__(self, folder: Path, numbering: Numbering) -> None:
        self.paths = sorted((folder / "games").glob("[!._]*.parquet"))
        self.numbering = numbering
        self._spans: dict[int, list[tuple[int, int]]] = defaultdict(list)  # by pairing, in order

    def read(self, path: Path, columns: list[str] | None = None) -> Any:
        try:
            data = path.read_bytes()
        except OSError as error:
            raise ArenaError(f"cannot read {path}: {error.strerror}") from None
        first = path.name.partition("-")[0]
        if not first.isdecimal() or path.name != _part_name(int(first), data):
            raise BadPart(f"{path} is damaged")
        file = pq.ParquetFile(pa.BufferReader(data))
        stamp = (file.metadata.metadata or {}).get(_RUN, b"").decode()
        part = file.read(columns).replace_schema_metadata()
        if not (stamp and self.numbering.is_own(stamp, part["game"][-1].as_py())):
            raise BadPart(f"{path} is from another run")
        spans = self._spans_in(part)
        if any(self._holds_any(*span) for span in spans):
            raise BadPart(f"{path} repeats games of another part")
        for index, start, stop in spans:
            bisect.insort(self._spans[index], (start, stop))
        return part

    def count(self, games: int | None, of_players: set[int] | None = None) -> int:
        """How many games the parts that have been read hold, of each matchup's first `games`."""
        pairs = 0
        for index, spans in self._spans.items():
            _, opponents = self.numbering.pairing(index)
            if of_players is None or of_players.intersection(opponents):
                pairs += sum(len(range(stop)[start:games]) for start, stop in spans)
        return 2 * pairs

    def missing(self, indexes: Iterable[int], games: int) -> Iterator[tuple[int, range]]:
        """The numbers of these pairings, up to `games`, that are in no part that has been read."""
        for index in indexes:
            reached, end = 0, self.numbering.numbers(index, games).stop
            for start, stop in [*self._spans.get(index, ()), (end, end)]:
                if numbers := range(reached, min(start, end)):
                    yield index, numbers
                reached = stop

    def _spans_in(self, part: Any) -> list[tuple[int, int, int]]:
        """Each unbroken run of one pairing's numbers: its index, its start and its stop."""
        indexes, numbers = self.numbering.locate(part["game"].to_numpy()[::2])
        order = np.argsort(indexes, kind="stable")
        numbers, indexes = numbers[order], indexes[order]
        breaks = np.flatnonzero((np.diff(numbers) != 1) | (np.diff(indexes) != 0)) + 1
        return [
            (int(indexes[start]), int(numbers[start]), int(numbers[end - 1]) + 1)
            for start, end in zip([0, *breaks], [*breaks, len(numbers)], strict=True)
        ]

    def _holds_any(self, index: int, start: int, stop: int) -> bool:
        before = bisect.bisect(self._spans[index], (stop,))
        return before > 0 and self._spans[index][before - 1][1] > start


def write_part(folder: Path, numbering: Numbering, games: pd.DataFrame) -> None:
    # pandas.read_parquet gives PANDAS_ATTRS back as `games.attrs`, which hold the roster.
    metadata = {_RUN: numbering.blocks[-1].stamp, "PANDAS_ATTRS": json.dumps(games.attrs)}
    schema = WITH_CHOSEN_OPENINGS if OPENING_NUMBER in games else SCHEMA
    columns = [pa.array(games[field.name]).cast(field.type) for field in schema]
    pq.write_table(
        pa.table(columns, schema=schema.with_metadata(metadata)),
        sink := pa.BufferOutputStream(),
        use_dictionary=_BY_DICTIONARY,
        column_encoding=_ENCODINGS,
        compression="zstd",
        compression_level=1,
        write_statistics=["game"],
    )
    data = sink.getvalue()
    write_file(folder / "games" / _part_name(int(games["game"].iloc[0]), data), data)


def _part_name(first_game: int, data: Any) -> str:
    return f"{first_game:012}-{zlib.crc32(data):08x}.parquet"
