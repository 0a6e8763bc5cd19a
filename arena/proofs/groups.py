"""Verify each player of a folder or a pattern, and give a row for each."""

from collections.abc import Callable

from arena.errors import ArenaError, RunFailed, Unreadable
from arena.game.board import Game
from arena.players.player import Player
from arena.proofs.verdicts import COLUMNS, TABLE, Verdicts, row_of
from arena.proofs.verification import Row, Verification
from arena.specs.groups import Member, members
from arena.specs.resolve import Spec
from arena.support.escaping import one_line, printable
from arena.support.notices import notice
from arena.workers.limits import Limits
from arena.workers.loading import forfeit_for, isolated_resolver

Examine = Callable[[Player], Verification]


def examine_group(
    spec: Spec, game: Game, limits: Limits, examine: Examine, table: Verdicts
) -> list[Row]:
    rows: list[Row] = []
    try:
        with isolated_resolver(limits, [game]) as resolver:
            for number, member in enumerate(members(spec, resolver), 1):
                player = member.player if isinstance(member.player, Player) else None
                earlier = player and table.earlier(printable(member.name), player)
                rows.append(earlier or _examine_member(member, game, examine))
                table.add(rows, player)
                when = ", as before it was stopped" if earlier else ""
                notice(f"{number}. {one_line(member.name)}: {rows[-1]['verdict']}{when}")
    except KeyboardInterrupt as interrupt:
        if table.folder:
            kept = f"The verdicts so far are in {table.folder / TABLE}"
            interrupt.add_note(f"{kept}. To go on, run the same again.")
        else:
            interrupt.add_note("With --out, a class that is stopped can go on from its verdicts.")
        raise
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
