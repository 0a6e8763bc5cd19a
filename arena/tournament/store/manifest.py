"""run.json: what a folder holds, and whether a command may go on with it."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

import arena
from arena.errors import ArenaError, RunFailed, shorten
from arena.support.formats import check_format, short_hash
from arena.support.paths import RESULTS
from arena.support.writing import disk_errors, write_file

Manifest = dict[str, Any]

FORMAT = 2
CHOSEN = "chosen_openings"  # in an identity
FORMER_OPENINGS = 2  # plies, in a comparison or a tuning that release 1 or 2 stored by default
_OPPONENTS = re.compile(r"[0-9]{1,9}-[0-9]{1,9}( [0-9]{1,9}-[0-9]{1,9})*")
_OURS = (
    *("games", "standings.csv", "report.html", "best.toml", "trials.parquet", "study.db"),
    *("weights.json", "course.npz"),
)


class OtherRun(ArenaError):
    """A folder holds the results of other settings, or of other players."""

    def __init__(self, folder: Path, difference: str) -> None:
        super().__init__(f"{folder} holds another run: {difference}. Name another --out")
        self.difference = difference


def identity_hash(identity: dict[str, Any]) -> str:
    return short_hash(json.dumps(identity, sort_keys=True))


def folder_name(prefix: str, identity: dict[str, Any]) -> str:
    return f"{prefix}-{'-'.join(identity['boards'][:4])}-{identity_hash(identity)[:8]}"


def player_names(manifest: Manifest) -> list[str]:
    return [player["name"] for player in manifest["identity"]["players"]]


def read_manifest(folder: Path) -> Manifest:
    path = folder / "run.json"
    if not path.is_file():
        raise ArenaError(f"{folder} is not a run: it has no run.json. Runs are kept in {RESULTS}/")
    try:
        manifest = dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        advice = "Restore it; or read the games with pandas.read_parquet"
        raise ArenaError(f"{path} is damaged ({error}). {advice}") from None
    check_format(manifest.get("format"), FORMAT, path)
    if not _is_whole(manifest) or manifest["format"] != _format_of(manifest):
        raise ArenaError(f"{path} is damaged: it does not say what the run is")
    return manifest


def _is_whole(manifest: Manifest) -> bool:
    def all_have(rows: Any, *keys: str) -> bool:
        is_list = isinstance(rows, list)
        return is_list and all(isinstance(row, dict) and set(keys) <= row.keys() for row in rows)

    match manifest:
        case {"identity": {"boards": list(), "players": list(players)}, "kind": kind}:
            if not all_have(players, "name", "spec"):
                return False
            return kind in ("tuning", "learning") or (
                isinstance(manifest.get("games"), int)
                and all_have(manifest.get("roster"), "player", "spec")
                and ("blocks" not in manifest or _are_blocks(manifest["blocks"], len(players)))
            )
    return False


def _are_blocks(blocks: Any, players: int) -> bool:
    def is_block(block: Any) -> bool:
        match block:
            case {"opponents": str(listed), "start": int(), "stop": int(), "stamp": str()}:
                places = (int(place) for place in re.findall("[0-9]+", listed))
                return bool(_OPPONENTS.fullmatch(listed)) and max(places) < players
        return False

    return isinstance(blocks, list) and bool(blocks) and all(map(is_block, blocks))


def _format_of(manifest: Manifest) -> int:
    """The lowest that can hold it, so that an earlier arena opens all that it can."""
    return 2 if "blocks" in manifest or CHOSEN in manifest["identity"] else 1


def write_manifest(folder: Path, manifest: Manifest) -> None:
    head = {"format": _format_of(manifest), "version": arena.__version__}
    write_file(folder / "run.json", json.dumps(head | manifest | head, indent=2) + "\n")


def holds(folder: Path, identity: dict[str, Any]) -> bool:
    """Is the run that is stored there one of this identity?"""
    with suppress(ArenaError):
        return identity_hash(read_manifest(folder)["identity"]) == identity_hash(identity)
    return False


@contextmanager
def claim(folder: Path, kind: str, identity: dict[str, Any], may_grow: bool) -> Iterator[Manifest]:
    """Lock a folder that is new or holds this same run. Gives its manifest so far."""
    if folder.exists() and not folder.is_dir():
        raise ArenaError(f"{folder} is a file: --out names a folder")
    with disk_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(folder / ".lock").acquire(timeout=0)
        except Timeout:
            raise RunFailed(f"another run is using {folder}: wait, or name another --out") from None
    with lock:
        identity = json.loads(json.dumps(identity))  # as it would be read back
        if not (folder / "run.json").exists():
            if taken := [name for name in _OURS if (folder / name).exists()]:
                raise ArenaError(f"{folder} has a {taken[0]} but no run.json: name another --out")
            yield {"kind": kind, "identity": identity}
            return
        manifest = read_manifest(folder)
        stored = {"kind": manifest["kind"], **manifest["identity"]}
        asked = {"kind": kind, **identity}
        if difference := _difference(stored, _less_growth(stored, asked) if may_grow else asked):
            raise OtherRun(folder, difference)
        yield manifest


def _less_growth(stored: dict[str, Any], asked: dict[str, Any]) -> dict[str, Any]:
    """If they share no player, nothing links their ratings, and the --out is likely a slip."""
    entered = {player["name"]: player for player in asked["players"]}
    if not any(player["name"] in entered for player in stored["players"]):
        return asked
    players = [entered.get(player["name"], player) for player in stored["players"]]
    return asked | {"players": players, "gauntlet": stored.get("gauntlet")}


def _difference(stored: dict[str, Any], asked: dict[str, Any]) -> str | None:
    for key in asked | stored:
        if (was := stored.get(key)) == (now := asked.get(key)):
            continue
        if key == "players" and isinstance(was, list) and isinstance(now, list):
            for old, new in zip(was, now, strict=False):
                if old["name"] == new["name"] and old["spec"] != new["spec"]:
                    return f"its {new['name']} is {_versus(old['spec'], new['spec'])}"
                if old["name"] == new["name"] and old != new:
                    return f"the plug-in source of {new['name']} has changed since"
            was, now = ([player["name"] for player in players] for players in (was, now))
        return f"it has {key} = {_versus(was, now)}"
    return None


def _versus(was: object, now: object) -> str:
    return f"{shorten(was, 200)}, not {shorten(now, 200)}"
