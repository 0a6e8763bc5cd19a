"""How a function plays the probes, if it is read by one convention."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from arena.game.position import SEATS
from arena.outside.bots.functions.convention import Convention
from arena.outside.bots.functions.trials.probes import Kind, Probe

LEGAL_SHARE = 0.75  # in one seat at least: a bot with a bug must still be read
EXPERT_SHARE = 0.9  # of good moves
SIGHTED_SHARE = 0.7  # a guess gets half at most
SIGMAS = 2  # for the sign test


@dataclass(frozen=True)
class Reading:
    """A convention, and the moves that the function makes under it."""

    convention: Convention
    probes: list[Probe]
    moves: list[list[int]]  # for each probe; none if the answer was no legal move

    @cached_property
    def passed(self) -> set[int]:
        """The numbers of the probes in which all its moves were good."""
        return {
            n for n, cells in enumerate(self.moves) if cells and self.probes[n].good >= {*cells}
        }

    @property
    def legal(self) -> int:
        """In how many probes its answer was a legal move."""
        return sum(map(bool, self.moves))

    @property
    def is_mostly_legal(self) -> bool:
        seats = [probe.position.to_move for probe in self.probes]
        legal = Counter(seat for seat, cells in zip(seats, self.moves, strict=True) if cells)
        return any(count >= LEGAL_SHARE * seats.count(seat) for seat, count in legal.items())

    @property
    def is_expert(self) -> bool:
        return len(self.passed) >= EXPERT_SHARE * len(self.probes)

    @property
    def has_skill(self) -> bool:
        """Does it pass nearly all the probes of some kind?"""
        return max(self._shares.values()) >= EXPERT_SHARE

    @property
    def sees_lines(self) -> bool:
        """Does it mostly win and block? Then it knows both marks, and where the cells are."""
        shares = [share for kind, share in self._shares.items() if kind != Kind.QUIET]
        return self.is_expert or min(shares, default=0) >= SIGHTED_SHARE

    @cached_property
    def _shares(self) -> dict[Kind, float]:
        """Of each kind of probe, the share that it passes."""
        asked = Counter(probe.kind for probe in self.probes)
        passed = Counter(self.probes[n].kind for n in self.passed)
        return {kind: passed[kind] / asked[kind] for kind in asked}

    @property
    def is_unsurpassable(self) -> bool:
        """Does it fail so few probes that no other reading could be clearly better?"""
        return len(self.passed) > len(self.probes) - SIGMAS**2

    def is_clearly_better(self, other: "Reading") -> bool:
        """By a sign test on the probes that only one of the two passes."""
        better, worse = len(self.passed - other.passed), len(other.passed - self.passed)
        return better > 0 and better - worse >= SIGMAS * math.sqrt(better + worse)

    @property
    def has_fixed_side(self) -> bool:
        """Does it play for the same mark, whoever is to move?"""
        return any(all(self._plays_for(mark, seat) for seat in SEATS) for mark in SEATS)

    @property
    def plays_for_the_mover(self) -> bool:
        return all(self._plays_for(seat, seat) for seat in SEATS)

    def _plays_for(self, mark: str, seat: str) -> bool:
        """Where `seat` is to move and both sides can complete a line, does it mostly take the cell
        that would complete the line of `mark`?"""
        votes = 0
        for (position, kind, _), moves in zip(self.probes, self.moves, strict=True):
            if kind == Kind.WIN_OR_BLOCK and position.to_move == seat:
                cells = position.wins if mark == seat else position.blocks
                votes += 1 if moves and set(moves) <= set(cells) else -1
        return votes > 0
