"""Play on a full-screen board, with the mouse or the keyboard."""

from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid, Horizontal, ScrollableContainer, Vertical, VerticalScroll
from textual.widgets import Footer, Static

from arena.cli.play.hints import Hint
from arena.cli.play.match import Match
from arena.errors import ArenaError, Stopped
from arena.game import drawing
from arena.game.board import column_name
from arena.game.notation import has_numbered_columns
from arena.support.escaping import printable

_HISTORY_WIDTH = 16
_CHROME_HEIGHT = 4  # the status, the message and the footer
_LABEL_WIDTH = 3
_CELL_SIZES = [(9, 3), (5, 2), (3, 1)]  # the largest that fits is used


class Square(Static):
    def __init__(self, cell: int, dark: bool) -> None:
        super().__init__(id=f"cell-{cell}", markup=False)
        self.cell, self.dark = cell, dark

    async def on_click(self) -> None:
        await self.app.run_action(f"play({self.cell})")


class PlayScreen(App[None]):
    CSS_PATH = "screen.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "play", "Play", priority=True),
        Binding("up", "step(-1, 0)", show=False, priority=True),
        Binding("down", "step(1, 0)", show=False, priority=True),
        Binding("left", "step(0, -1)", show=False, priority=True),
        Binding("right", "step(0, 1)", show=False, priority=True),
        Binding("tab", "layer(1)", "Next layer", priority=True),
        Binding("shift+tab", "layer(-1)", show=False, priority=True),
        *(Binding(str(n), f"column({n})", show=False) for n in range(1, 10)),
        Binding("h", "hint", "Hint"),
        Binding("u", "undo", "Undo"),
        Binding("r", "rematch", "Rematch"),
        Binding("q,ctrl+c", "quit", "Quit"),
    ]

    def __init__(self, match: Match) -> None:
        super().__init__()
        self.match = match
        self.cursor = match.game.cell(*((side - 1) // 2 for side in match.game.shape))
        self.failure: ArenaError | None = None  # what ended the game, for the caller to raise
        self._hint: Hint | None = None
        self._busy = False

    def compose(self) -> ComposeResult:
        yield Static(id="status")
        with Horizontal():
            with ScrollableContainer(id="table"), Grid(id="layers"):
                for name, rows in drawing.layers(self.match.game):
                    with Vertical(classes="layer"):
                        yield Static(name and f"layer {name}", classes="name")
                        yield Grid(*self._squares(rows), classes="cells")
            yield VerticalScroll(Static(id="history"), id="side")
        yield Static(id="message")
        yield Footer()

    def _squares(self, rows: list[range]) -> list[Static]:
        labels = ["", *map(column_name, range(len(rows[0])))]
        widgets = [Static(label, classes="label") for label in labels]
        for number, row in enumerate(rows, 1):
            widgets.append(Static(str(number), classes="label"))
            widgets += [Square(cell, (number + i) % 2 == 1) for i, cell in enumerate(row)]
        return widgets

    def on_mount(self) -> None:
        self._moved()

    def on_resize(self) -> None:
        game = self.match.game
        rows, columns = game.shape[-2:]
        layers = game.size // (rows * columns)
        for cell_width, cell_height in _CELL_SIZES:
            width, height = _LABEL_WIDTH + columns * cell_width + 1, 2 + rows * cell_height
            across = max(1, min(layers, (self.size.width - _HISTORY_WIDTH) // width))
            down = -(-layers // across)
            fits_across = across * width <= self.size.width - _HISTORY_WIDTH
            if fits_across and down * height <= self.size.height - _CHROME_HEIGHT:
                break
        across = -(-layers // down)
        board = self.query_one("#layers")
        board.set_styles(f"grid-size: {across}; width: {across * width}; height: {down * height};")
        self.query(".cells").set_styles(
            f"grid-size: {columns + 1}; grid-columns: {_LABEL_WIDTH}{f' {cell_width}' * columns};"
            f"grid-rows: 1{f' {cell_height}' * rows};"
        )

    def on_unmount(self) -> None:
        self.match.stop()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        game = self.match.game
        if action == "column":
            return has_numbered_columns(game) and parameters <= (game.shape[1],)
        return action != "layer" or len(game.shape) - game.gravity > 2

    def action_step(self, down: int, right: int) -> None:
        *layer, row, column = self.match.game.coordinates(self.cursor)
        rows, columns = self.match.game.shape[-2:]
        self.cursor = self.match.game.cell(*layer, (row + down) % rows, (column + right) % columns)
        self._draw()

    def action_layer(self, step: int) -> None:
        rows, columns = self.match.game.shape[-2:]
        self.cursor = (self.cursor + step * rows * columns) % self.match.game.size
        self._draw()

    def action_play(self, cell: int | None = None) -> None:
        self.cursor = self.cursor if cell is None else cell
        self._change(lambda: self.match.play(self._landing))

    def action_column(self, number: int) -> None:
        self.action_play(number - 1)

    @property
    def _landing(self) -> int:
        """With gravity, the cursor stands for its whole column."""
        return self.match.game.rules.landing(self.match.position.cells, self.cursor)

    def action_undo(self) -> None:
        self._change(self.match.undo)

    def action_rematch(self) -> None:
        self._change(self.match.rematch)

    def action_hint(self) -> None:
        def solve() -> None:
            self._hint = self.match.hint()

        if not self._busy and not self.match.is_over:
            self._in_background(solve, "Solving…")

    def _change(self, change: Callable[[], None]) -> None:
        if self._busy:
            return
        try:
            change()
        except ArenaError as error:
            self._draw(f"Try again: {error}.")
        else:
            self._moved()

    def _moved(self) -> None:
        self._hint = None
        self._draw()
        if self.match.waits_for_player:
            self._in_background(self.match.reply)

    def _in_background(self, work: Callable[[], None], during: str = "") -> None:
        def finish() -> None:
            self._busy = False
            if self.failure:
                self.exit()
            self._draw(self._hint.legend if self._hint else "")

        def run() -> None:
            try:
                work()
            except Stopped:
                return
            except ArenaError as error:
                self.failure = error
            if self.is_running:
                self.call_from_thread(finish)

        self._busy = True
        self._draw(during)
        self.run_worker(run, thread=True)

    def _draw(self, message: str = "") -> None:
        match, hint = self.match, self._hint
        position, highlighted, self.cursor = match.position, match.highlighted, self._landing
        cells, hinted = position.cells, position.moves if hint else []
        for square in self.query(Square):
            mark, exact = cells[square.cell].strip("."), hint and hint.exact.get(square.cell)
            square.update(
                mark or (hint.brief(square.cell) if hint and square.cell in hinted else "·")
            )
            classes = {
                mark.lower() or (exact.value if exact else "empty"): True,
                "dark": square.dark,
            }
            classes |= {"marked": square.cell in highlighted, "cursor": square.cell == self.cursor}
            square.set_classes([name for name, applies in classes.items() if applies])
        self.query_one(f"#cell-{self.cursor}").scroll_visible(animate=False)
        where = f"{match.game}. Arrows move the cursor, now on {match.game.cell_name(self.cursor)}."
        for name, text in (
            ("status", match.status),
            ("history", "\n".join(["Moves", *match.history])),
            ("message", message or ("Press r for a rematch." if match.is_over else where)),
        ):
            self.query_one(f"#{name}", Static).update(Text(printable(text)))
        self.query_one("#side").scroll_end(animate=False)


def play_on_screen(match: Match) -> None:
    screen = PlayScreen(match)
    screen.run()
    if screen.failure:
        raise screen.failure
