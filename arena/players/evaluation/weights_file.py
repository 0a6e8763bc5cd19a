"""The file that holds the weights of `patterns`. docs/reference/learning.md has its format."""

import json
import re
from functools import lru_cache
from typing import Any

import numpy as np

from arena.engine.features import MAX_WEIGHT, features_of
from arena.engine.patterns import PatternWeights
from arena.errors import ArenaError, shorten
from arena.game.board import Game
from arena.players.files import DataFile
from arena.support.formats import check_format

FORMAT = 1
KIND = "patterns"


def weights_text(weights: PatternWeights) -> str:
    head = {"format": FORMAT, "kind": KIND, "board": weights.game.name}
    text = json.dumps(head | {name: table.tolist() for name, table in weights.tables.items()})
    return re.sub(r'(?<=,) (?=["\[])', "\n", text) + "\n"  # each list of numbers on a line


@lru_cache(maxsize=16)
def read_weights(file: DataFile, game: Game) -> PatternWeights:
    content = _content(file)
    check_format(content.get("format"), FORMAT, file.path)
    if content.get("board") != game.name:
        raise ArenaError(
            f"{file.path} has weights for the board {shorten(content.get('board'))}, not {game}. "
            f"To learn some: arena learn -b {game}"
        )
    weights = PatternWeights(game, np.zeros((2, features_of(game).count), np.int64))
    for name, table in weights.tables.items():
        if table.size:
            table[...] = _checked(file, name, content.get(name), table.shape)
    return weights


def _content(file: DataFile) -> dict[str, Any]:
    try:
        content = json.loads(file.text)
    except (ValueError, RecursionError) as error:
        problem = f"is damaged, or not a file of weights ({error})"
        raise ArenaError(f"{file.path} {problem}: arena learn writes one, weights.json") from None
    if not isinstance(content, dict) or content.get("kind") != KIND:
        raise ArenaError(
            f"{file.path} is not a file of weights: arena learn writes one, weights.json"
        )
    return content


def _checked(file: DataFile, name: str, given: Any, shape: tuple[int, ...]) -> Any:
    table = np.array(given, object)
    if table.shape != shape:
        wanted = " by ".join(map(str, shape))
        raise ArenaError(f"{file.path} is damaged: its {name} must be a table of {wanted} numbers")
    for weight in table.flat:
        if type(weight) is not int or abs(weight) > MAX_WEIGHT:
            raise ArenaError(
                f"{file.path} is damaged: its {name} has {shorten(weight)}, and a weight is a "
                f"whole number from {-MAX_WEIGHT:,} to {MAX_WEIGHT:,}"
            )
    return table
