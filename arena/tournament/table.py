"""Build the games table from played chunks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from arena.analysis.games import OPENING_NUMBER
from arena.engine.played import NO_WINNER
from arena.tournament.chunks import Outcome
from arena.tournament.schedule import Schedule
from arena.tournament.store.games import REASONS, WINNERS, in_standard_form


def games_table(schedule: Schedule, outcomes: Sequence[Outcome]) -> pd.DataFrame:
    """A row for each game, in id order."""
    outcomes = sorted(outcomes, key=lambda outcome: (outcome.played.first, outcome.index))
    runs = [outcome.played for outcome in outcomes]
    starts = np.cumsum([0, *map(len, runs)])

    def joined(column: str, dtype: str, *side: int) -> Any:
        """Zeros are not copied, because memory that is never written costs nothing."""
        whole = np.zeros(starts[-1], dtype)
        for run, start in zip(runs, starts, strict=False):
            part = getattr(run, column)[side]
            if part.strides[0] or part[0]:  # not a single zero, repeated
                whole[start : start + len(run)] = part
        return whole

    boards = [game.name for game in schedule.boards]
    players = {name: code for code, name in enumerate(schedule.names)}
    pair = np.empty(starts[-1], np.int64)
    board, x, o = np.empty((3, starts[-1]), np.int8 if len(players) < 127 else np.int16)
    winner = joined("winners", "i1")
    reason = (winner == NO_WINNER).view(np.int8)
    faults = sum(len(run.faults) for run in runs)
    detail, details = np.zeros(starts[-1], np.min_scalar_type(-1 - faults)), {"": 0}
    for outcome, run, start, end in zip(outcomes, runs, starts, starts[1:], strict=False):
        pairing = schedule.pairing(outcome.index)
        even, odd = slice(start, end, 2), slice(start + 1, end, 2)
        pair[even] = pair[odd] = schedule.numbering.ids(outcome.index, outcome.numbers)
        board[start:end] = boards.index(pairing.game.name)
        x[even] = o[odd] = players[pairing.names[0]]
        o[even] = x[odd] = players[pairing.names[1]]
        for number, fault in run.faults.items():
            reason[start + number - run.first] = REASONS.index(fault.reason)
            detail[start + number - run.first] = details.setdefault(fault.detail, len(details))
    game = pair.copy()
    game[1::2] += 1
    plies = joined("plies", "i2")
    opening, more = _opening_columns(schedule, outcomes)
    texts = [_strings(run.offsets, run.text) for run in runs]
    columns = {
        "game": game,
        "board": _labels(board, boards),
        "x": _labels(x, list(players)),
        "o": _labels(o, list(players)),
        "winner": _labels(winner, WINNERS),
        "reason": _labels(reason, REASONS),
        "detail": _labels(detail, list(details)),
        "plies": plies,
        "moves": pa.chunked_array(texts, pa.large_string()).to_pandas(),
        "opening": np.minimum(plies, opening),
        "pair": pair,
        "x_nodes": joined("nodes", "i8", 0),
        "o_nodes": joined("nodes", "i8", 1),
        "x_seconds": joined("seconds", "f8", 0),
        "o_seconds": joined("seconds", "f8", 1),
    }
    return in_standard_form(pd.DataFrame(columns | more, copy=False), boards, schedule.roster)


def _opening_columns(schedule: Schedule, outcomes: Sequence[Outcome]) -> tuple[Any, dict[str, Any]]:
    """How long each game's opening is and, if they were chosen, which one it is."""
    random = schedule.openings[schedule.boards[0]]
    if not random.listed:
        return random.plies, {}
    lengths, which = [np.zeros(0, np.int16)], [np.zeros(0, np.int32)]
    for outcome in outcomes:
        openings = schedule.pairing(outcome.index).openings
        lengths.append(openings.lengths_of(outcome.numbers).repeat(2))
        which.append(openings.numbers_of(outcome.numbers).repeat(2))
    return np.concatenate(lengths), {OPENING_NUMBER: np.concatenate(which)}


def _labels(codes: Any, names: list[str]) -> Any:
    return pd.Categorical.from_codes(codes, pd.Index(names, dtype="str"), validate=False)


def _strings(offsets: Any, text: Any) -> Any:
    buffers = pa.py_buffer(offsets), pa.py_buffer(text)
    return pa.LargeStringArray.from_buffers(len(offsets) - 1, *buffers)
