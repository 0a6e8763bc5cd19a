"""Verify each player of a folder or a pattern, and give a row for each."""

from collections.abc import Callable

from arena.errors import ArenaError, RunFailed, Unreadable
from arena.game.board import Game
from arena.players.player import Player
from arena.proofs.verdicts import COLUMNS, row_of
from arena.proofs.verification import Row, Verification
from arena.specs.groups import Member, members
from arena.specs.resolve import Spec
from arena.support.escaping import one_line, printable
from arena.support.notices import notice
from arena.workers.loading import forfeit_for, isolated_resolver

Examine = Callable[[Player], Verification]


def examine_group(spec: Spec, game: Game, move_timeout: float, examine: Examine) -> list[Row]:
    rows = []
    with isolated_resolver(move_timeout, [game]) as resolver:
        for number, member in enumerate(members(spec, resolver), 1):
            rows.append(row := _examine_member(member, game, examine))
            notice(f"{number}. {one_line(member.name)}: {row['verdict']}")
    return rows


def _examine_member(member: Member, game: Game, examine: Examine) -> Row:
    name, player = printable(member.name), member.player
    row = dict.fromkeys(COLUMNS) | {"player": name, "positions": 0}
    try:
        if isinstance(player, ArenaError):
            raise player
        player.check([game])
        return row_of(name, examine(player))
    except RunFailed:
        raise
    except Unreadable as error:
        return row | {"verdict": "unread", "note": printable(str(error))}
    except ArenaError as error:
        forfeit = forfeit_for(error)
        return row | {"verdict": "refuted", "fault": f"{forfeit.reason}: {forfeit.detail}"}
