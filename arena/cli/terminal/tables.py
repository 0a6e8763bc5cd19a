"""A tournament's standings, as tables. Users' text is never read as markup."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from arena.analysis.elo import plus_minus
from arena.analysis.examples import commonest
from arena.analysis.summary import BoardSummary, Summary
from arena.errors import counted
from arena.game.naming import common_name
from arena.reports.figures import clipped, percent, signed
from arena.support.escaping import one_line

_GAP = "  "
_RECORD = {"won": "wins", "drew": "draws", "lost": "losses"}
_LONGEST_DETAIL = 300
_MESSAGES_A_PLAYER = 3


def print_summary(summary: Summary) -> None:
    """Each board's standings, then its verdict, its notes and its forfeits."""
    console = Console()
    if not summary.boards:
        console.print("No games have been played.")
    for index, board in enumerate(summary.boards):
        if index:
            console.print()
        _print_board(console, board)
    if summary.unfinished:
        note = f"{summary.unfinished} To go on, give the run's command again."
        console.print(Text.assemble(("\nNote: ", "yellow"), note))


def _print_board(console: Console, board: BoardSummary) -> None:
    x, draw, o = (percent(n / board.games) for n in (board.x_wins, board.draws, board.o_wins))
    heading = f"{common_name(board.name)}: {counted(board.games, 'game')}"
    console.print(Text.assemble((heading, "bold"), f". X won {x}, O won {o}, {draw} drawn."))
    console.print()
    console.print(Text("\n").join(_standings(board, console.width)), soft_wrap=True)
    console.print()
    console.print(Text(one_line(board.verdict), "bold"))
    advantage = f"{signed(board.advantage)} {plus_minus(*board.advantage_margins)}"
    console.print(Text(f"Moving first is worth {advantage} Elo. Margins are 95% intervals."))
    for note in board.notes:
        console.print(Text.assemble(("Note: ", "yellow"), one_line(note)))
    for fault in (shown := commonest(board.faults, _MESSAGES_A_PLAYER)):
        game, detail = fault.example.game, one_line(clipped(fault.example.detail, _LONGEST_DETAIL))
        what = f"{one_line(fault.player)}, {counted(fault.games, 'game')}, {fault.example.reason}"
        console.print(Text.assemble(("Forfeit: ", "red"), f"{what}. In game {game}: {detail}"))
    if more := len(board.faults) - len(shown):
        console.print(f"The forfeits have {counted(more, 'other cause')}: see the report.")


def _standings(board: BoardSummary, width: int) -> Iterator[Text]:
    """The table's lines. A name too long for its column gets a line to itself, and stays whole."""
    table = board.standings
    columns = [
        _column("Elo", map(signed, table["elo"])),
        _column("95%", map(plus_minus, table["elo"] - table["low"], table["high"] - table["elo"])),
        _column("score", map(percent, table["score"])),
    ]
    seats = ""
    for seat in "xo":
        record = [
            _column(head, map(str, table[f"{name}_{seat}"])) for head, name in _RECORD.items()
        ]
        columns += record
        span = len(_GAP.join(column[0] for column in record))
        seats += _GAP + f" as {seat.upper()} ".center(span, "-")
    figures = [_GAP + _GAP.join(row) for row in zip(*columns, strict=True)]

    ranks = _column("#", map(str, board.ranks))
    names = ["player", *map(one_line, table["player"])]
    labels = [f"{rank} {name}" for rank, name in zip(ranks, names, strict=True)]
    room = max(width - len(figures[0]), 0)
    indent = max((size for size in map(cell_len, labels) if size <= room), default=0)

    yield Text(seats.rjust(indent + len(figures[0])), "bold")
    for row, (label, line) in enumerate(zip(labels, figures, strict=True)):
        style = "" if row else "bold"
        if cell_len(label) > indent:
            yield Text(label, style)
            label = ""
        yield Text(label + " " * (indent - cell_len(label)) + line, style)


def _column(header: str, cells: Iterable[str]) -> list[str]:
    column = [header, *cells]
    width = max(map(len, column))
    return [cell.rjust(width) for cell in column]
