"""Add a command's players and games to those of a stored run."""

from typing import Any

from arena.analysis.tally import MAX_PLAYERS
from arena.errors import ArenaError
from arena.tournament.store.manifest import Manifest, identity_hash, player_names
from arena.tournament.store.numbering import Numbering, opponents_among


def grown(stored: Manifest, asked: Manifest) -> Manifest:
    """`asked` is the manifest that the command would give a new folder."""
    if "games" not in stored:
        return asked | stored
    was, now = stored["identity"], asked["identity"]
    gauntlet = now["gauntlet"]
    manifest: Manifest = stored | {
        "identity": was
        | {
            "players": _joined(was["players"], now["players"], "name"),
            "gauntlet": gauntlet if gauntlet == was.get("gauntlet") else None,
        },
        "games": max(stored["games"], asked["games"]),
        "roster": _joined(stored["roster"], asked["roster"], "player"),
    }
    names, entered = player_names(manifest), player_names(asked)
    if len(names) > MAX_PLAYERS:
        raise ArenaError(f"a run may grow to {MAX_PLAYERS:,} players: name another --out")
    manifest["left_out"] = [name for name in names if name not in entered]
    opponents, stamp = (
        opponents_among(names, entered, gauntlet),
        identity_hash(manifest["identity"]),
    )
    numbering = Numbering.of(stored).with_games(opponents, asked["games"], stamp)
    if numbering != Numbering.of(manifest):  # or else format 1 can say all that there is to say
        manifest["blocks"] = [block.written() for block in numbering.blocks]
    return manifest


def _joined(old: list[Any], new: list[Any], key: str) -> list[Any]:
    """The old rows keep their places."""
    return list({row[key]: row for row in (*old, *new)}.values())
