"""Find every hole of a player, list a safe move for each, and prove the player with that list."""

import json
from dataclasses import dataclass
from pathlib import Path

from arena.engine.holes import Hole
from arena.engine.solver import budget_for_perfect
from arena.errors import Stopped, counted, one_of, whole_number
from arena.game.board import Game
from arena.game.marks import X_FIRST
from arena.game.position import SEATS
from arena.players.player import Player
from arena.players.steps.exceptions import with_exceptions
from arena.proofs.calls import as_asked, short_name
from arena.proofs.goals import GOALS, Goal
from arena.proofs.holes import Holes, HoleSearch, functions_to_patch, refuse_unwalkable
from arena.proofs.patch_folder import BEST, HOLES, PatchFolder
from arena.proofs.patched import Patch
from arena.proofs.verification import Verification
from arena.proofs.verify import MAX_SEED, named_seat, prove, sides_of, why_hopeless
from arena.proofs.walking import OUT_OF_TIME
from arena.solving.oracle import perfect_winner
from arena.specs import saved
from arena.specs.resolve import Spec
from arena.support.formats import short_hash
from arena.support.memory import memory_bytes
from arena.support.paths import RESULTS, as_argument, as_path
from arena.support.system import join_command
from arena.workers.limits import DEFAULT_MOVE_TIMEOUT, beside_a_walk
from arena.workers.loading import load_player
from arena.workers.pool import Workers


def patch(
    player: Spec,
    board: Game | str = "3x3",
    *,
    seat: str | None = None,
    goal: str = "never-lose",
    out: str | Path | None = None,
    seed: int = 0,
    jobs: int | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
    move_timeout: float = DEFAULT_MOVE_TIMEOUT,
    book: str | Path | None = None,
) -> Patch:
    """Write the holes of `player` to holes.csv in `out`, and the patched player to best.toml.

    Seats, goals and limits are those of `verify`. With no `out`, the folder is made in results/.
    """
    game, aim = Game(board), GOALS[one_of("goal", goal, GOALS)]
    sides = sides_of(aim.default_seat if seat is None else seat)
    seed, memory = whole_number("seed", seed, 0, MAX_SEED), memory_bytes(memory_limit)
    workers = Workers(jobs, time_limit, move_timeout, None, book, beside_a_walk(memory_limit))
    loaded = as_asked(load_player(player, [game], workers.limits), X_FIRST, named_seat(seat))
    refuse_unwalkable(loaded)
    job = Patching(loaded, game, sides, aim, memory, seed)
    folder = PatchFolder(job.default_folder if out is None else as_path("out", out), loaded)
    with workers.started([loaded], functions_to_patch(game)):
        if result := job.obstacle(workers):
            return result
        result, patched = job.run(workers, folder)
    workers.report_book()
    job.save(folder, result, patched)
    return result


@dataclass(frozen=True)
class Patching:
    player: Player
    game: Game
    sides: list[int]
    goal: Goal
    memory: int
    seed: int

    @property
    def default_folder(self) -> Path:
        facts = str(self.player), saved.fingerprints(self.player), self.sides, self.goal.name
        return RESULTS / f"patch-{self.game}-{short_hash(json.dumps(facts))[:8]}"

    def obstacle(self, workers: Workers) -> Patch | None:
        """The result, if no player could meet the goal, or the solver cannot tell."""
        if self.goal.criterion.needs_solver:
            return None  # such a goal can always be met
        start, spec = self.game.position(), str(self.player)
        try:
            winner = perfect_winner(start, budget_for_perfect(self.game), workers.seconds_left)
        except Stopped:
            return Patch("unknown", spec, self.game, f"{OUT_OF_TIME} while the board was solved.")
        if not winner:
            headline = f"{self.game} is too big to solve, so a move cannot be told to be safe."
            return Patch("unknown", spec, self.game, headline)
        for side in self.sides:
            if self.goal.is_failed_by(winner, side):
                headline = f"no patch can help {SEATS[side]} on {self.game}."
                why = why_hopeless(start, winner, side)
                return Patch("refuted", spec, self.game, headline, notes=[why])
        return None

    def run(self, workers: Workers, folder: PatchFolder) -> tuple[Patch, Player]:
        """Write holes.csv, and prove the player that reads it. That player is given too."""
        share = self.memory // min(workers.jobs, len(self.sides))
        seats = HoleSearch(self.player, self.game, self.goal, share).in_seats(workers, self.sides)
        found = [hole for seat in seats for hole in seat.found]
        found.sort(key=lambda hole: (-hole.chance, len(hole.moves)))
        patched = with_exceptions(folder.write_holes(self.game, found), self.player)
        result = Patch("unknown", str(patched), self.game, "", found)
        if faulty := next((seat for seat in seats if seat.fault), None):
            self._show_fault(result, faulty)
        elif unfinished := [seat for seat in seats if seat.doubt]:
            self._show_doubt(result, min(unfinished, key=lambda seat: seat.plies))
        else:
            workers.rest()
            with workers.overtime(use_book=False) as late:
                start = self.game.position()
                proof = prove(late, patched, start, self.sides, self.goal, self.memory, self.seed)
            self._show_proof(result, proof, found)
        return result, patched

    def save(self, folder: PatchFolder, result: Patch, patched: Player) -> None:
        best, seat = folder.path / BEST, "both" if self.sides[1:] else SEATS[self.sides[0]]
        check = ["arena", "verify", as_argument(best), "-b", self.game.name, "--seat", seat]
        facts = {"goal": self.goal.name, "boards": [self.game.name], "seat": seat}
        facts |= {"verdict": result.verdict}
        facts |= {"check": join_command([*check, "--goal", self.goal.name])}
        if why := saved.obstacle(patched):
            unsaved = f"The player could not be saved, as {why}"
            result.notes.append(f"The holes are in {folder.path / HOLES}. {unsaved}.")
        else:
            folder.write(BEST, saved.as_toml(best, patched, facts))
            result.out = folder.path

    def _show_fault(self, result: Patch, seat: Holes) -> None:
        assert seat.fault
        mark, fault = SEATS[seat.side], f"{seat.fault.reason}: {seat.fault.detail}"
        result.verdict = "refuted"
        result.headline = f"{self._name} forfeits a game as {mark}, which no patch can mend."
        result.verification = Verification(
            result.player, self.game.position(), self.goal.name, [mark], "refuted", seat.positions
        )
        result.verification.seat, result.verification.moves = mark, seat.fault.moves
        result.verification.fault = fault
        result.notes.append("Fix that, and patch it again. There may be more holes after it.")

    def _show_doubt(self, result: Patch, seat: Holes) -> None:
        walked = counted(seat.positions, "position")
        result.headline = f"after {walked} as {SEATS[seat.side]}, {seat.doubt}."
        if seat.plies:
            known = f"Every hole in the first {counted(seat.plies, 'move')} of a game is listed"
            result.notes.append(f"{known}. There may be more after that.")

    def _show_proof(self, result: Patch, proof: Verification, found: list[Hole]) -> None:
        result.verdict, result.verification = proof.verdict, proof
        where = f"as {' or '.join(proof.seats)} on {self.game}"
        claim = f"{self.goal.holds} {where} ({counted(proof.positions, 'position')})"
        listed = counted(len(found), "exception")
        if proof.verdict != "proved":
            result.headline = f"with {listed}, {self._name} is not proved {where}."
        elif found:
            result.headline = f"with {listed}, {self._name} {claim}."
        else:
            result.headline = f"{self._name} has no holes: it {claim}."
        if proof.verdict == "refuted" and not proof.fault:
            result.notes.append("It has not played as it did while its holes were found.")
        result.notes += proof.notes

    @property
    def _name(self) -> str:
        return short_name(self.player)
