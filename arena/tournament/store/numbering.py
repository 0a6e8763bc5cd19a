"""Which game each id stands for.

A pairing is a board and two players. Its games come in pairs, one from each seat, and the pairs
are numbered from 0. Ids are given out in blocks. A run starts with one, and gets another when it
gains players, so that no id changes.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, combinations
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from arena.errors import ArenaError
from arena.support.formats import short_hash
from arena.tournament.store.manifest import Manifest, identity_hash, player_names

Opponents = tuple[int, int]  # places among a run's players, the lower first
Ids = NDArray[np.int64]


@dataclass(frozen=True)
class Block:
    """Consecutive ids, in order of number, then board, then opponents, then seat."""

    opponents: list[Opponents]
    numbers: range
    stamp: str  # on the parts that were written while this was the last block

    @classmethod
    def read(cls, stored: dict[str, Any]) -> Self:
        pairs = (each.split("-") for each in stored["opponents"].split())
        opponents = [(int(one), int(other)) for one, other in pairs]
        return cls(opponents, range(stored["start"], stored["stop"]), stored["stamp"])

    def written(self) -> dict[str, Any]:
        return {
            "opponents": " ".join(f"{one}-{other}" for one, other in self.opponents),
            "start": self.numbers.start,
            "stop": self.numbers.stop,
            "stamp": self.stamp,
        }


class _Slot(NamedTuple):
    """Where two opponents are in one block."""

    numbers: range
    first_id: int  # on the first board
    ids_a_board: int  # for one number


@dataclass(frozen=True)
class Numbering:
    """A pairing's index counts the `opponents` on the first board, then on the next, and so on."""

    boards: int
    blocks: list[Block]

    @classmethod
    def of(cls, manifest: Manifest) -> Self:
        identity = manifest["identity"]
        if "blocks" in manifest:
            blocks = list(map(Block.read, manifest["blocks"]))
        else:
            names = player_names(manifest)
            opponents = opponents_among(names, names, identity.get("gauntlet"))
            blocks = [Block(opponents, range(manifest["games"]), identity_hash(identity))]
        return cls(len(identity["boards"]), blocks)

    def with_games(self, opponents: Iterable[Opponents], games: int, stamp: str) -> Self:
        """With ids for the first `games` pairs of these opponents too."""
        lacking: dict[int, list[Opponents]] = defaultdict(list)  # by how many they have
        for two in opponents:
            reached = self._slots[two][-1].numbers.stop if two in self._slots else 0
            if reached < games:
                lacking[reached].append(two)
        blocks = list(self.blocks)
        for start, some in sorted(lacking.items()):
            last = blocks[-1]
            if (last.opponents, last.numbers.stop) == (some, start):
                blocks[-1] = replace(last, numbers=range(last.numbers.start, games))
            else:
                new_stamp = short_hash(f"{last.stamp} {last.numbers} {stamp} {some} {start}")
                blocks.append(Block(some, range(start, games), new_stamp))
        grown = replace(self, blocks=blocks)
        if grown.count() > np.iinfo(np.int64).max:
            raise ArenaError("that is more games than a run has ids for: give fewer --games")
        return grown

    @cached_property
    def opponents(self) -> list[Opponents]:
        return list(dict.fromkeys(two for block in self.blocks for two in block.opponents))

    @property
    def pairings(self) -> int:
        return self.boards * len(self.opponents)

    def pairing(self, index: int) -> tuple[int, Opponents]:
        """Its board's place, and its players'."""
        board, place = divmod(index, len(self.opponents))
        return board, self.opponents[place]

    def pairings_without(self, players: set[int]) -> Iterator[int]:
        """The indexes of those in which none of these players plays."""
        places = [place for place, two in enumerate(self.opponents) if players.isdisjoint(two)]
        for board in range(self.boards):
            yield from (board * len(self.opponents) + place for place in places)

    def numbers(self, index: int, games: int | None = None) -> range:
        """Those of one pairing that have ids, up to `games`."""
        _, opponents = self.pairing(index)
        return range(self._slots[opponents][-1].numbers.stop)[:games]

    def count(self, games: int | None = None, without: Iterable[int] = ()) -> int:
        """How many games have ids, of each matchup's first `games`, but for some players'."""
        pairs, absent = 0, set(without)
        for block in self.blocks:
            numbers = range(block.numbers.stop)[block.numbers.start : games]
            pairs += len(numbers) * sum(map(absent.isdisjoint, block.opponents))
        return 2 * self.boards * pairs

    def ids(self, index: int, numbers: range) -> Ids:
        """Those of the first game of each of these pairs. The second has the next id."""
        (board, opponents), found = self.pairing(index), []
        for slot in self._slots[opponents]:
            start, stop = (
                max(numbers.start, slot.numbers.start),
                min(numbers.stop, slot.numbers.stop),
            )
            rounds = np.arange(start, stop, dtype=np.int64) - slot.numbers.start
            found.append(slot.first_id + (rounds * self.boards + board) * slot.ids_a_board)
        return np.concatenate(found)

    def locate(self, ids: Ids) -> tuple[Ids, Ids]:
        """For each id, the index of its pairing and its number there."""
        indexes, numbers = np.empty_like(ids), np.empty_like(ids)
        if not len(ids):
            return indexes, numbers
        firsts = self._first_ids
        lowest, highest = np.searchsorted(firsts, [ids.min(), ids.max()], "right") - 1
        for n in range(lowest, highest + 1):
            block = self.blocks[n]
            rows = slice(None) if n == lowest else ids >= firsts[n]  # a later block overwrites
            rest, places = np.divmod((ids[rows] - firsts[n]) >> 1, len(block.opponents))
            rounds, boards = np.divmod(rest, self.boards)
            indexes[rows] = boards * len(self.opponents) + self._places_by_block[n][places]
            numbers[rows] = rounds + block.numbers.start
        return indexes, numbers

    def is_own(self, stamp: str, highest_id: int) -> bool:
        """Could this run have written a part with that stamp, and such an id?"""
        stamps = [block.stamp for block in self.blocks]
        if stamp not in stamps:
            return False
        return stamp == stamps[-1] or highest_id < self._first_ids[stamps.index(stamp) + 1]

    @cached_property
    def _first_ids(self) -> list[int]:
        """By block."""
        sizes = [2 * self.boards * len(b.opponents) * len(b.numbers) for b in self.blocks]
        return [0, *accumulate(sizes[:-1])]

    @cached_property
    def _slots(self) -> dict[Opponents, list[_Slot]]:
        slots: dict[Opponents, list[_Slot]] = {}
        for block, first_id in zip(self.blocks, self._first_ids, strict=True):
            for place, two in enumerate(block.opponents):
                slot = _Slot(block.numbers, first_id + 2 * place, 2 * len(block.opponents))
                slots.setdefault(two, []).append(slot)
        return slots

    @cached_property
    def _places_by_block(self) -> list[Ids]:
        """Those of its opponents, among all."""
        places = {two: place for place, two in enumerate(self.opponents)}
        return [np.array([places[two] for two in block.opponents]) for block in self.blocks]


def opponents_among(
    names: Sequence[str], entered: Iterable[str], gauntlet: str | None
) -> list[Opponents]:
    """Who meets whom, of those of a run's players that one command enters."""
    everyone = combinations(sorted(map(names.index, entered)), 2)
    return [(a, b) for a, b in everyone if gauntlet in (None, names[a], names[b])]
