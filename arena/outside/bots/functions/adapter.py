"""A short function for the user to fill in, where arena cannot take a bot as it is."""

from collections.abc import Sequence
from html import escape
from pathlib import Path
from textwrap import indent
from urllib.parse import quote as quote_url

from arena.game.board import Game
from arena.game.notation import has_numbered_columns
from arena.outside.bots.functions.javascript.scripts import PAGES, scripts_of
from arena.outside.bots.functions.source.outline import Outline, scope_of
from arena.outside.bots.functions.terms import is_python, path_of, target_of
from arena.outside.bots.functions.wiring import GLOBAL, OF_THE_INSTANCE, Signature, Signatures
from arena.players.player import Term, quote

NAME = "adapted"


def adapter_for(
    term: Term, outline: Outline, signatures: Signatures, variables: Sequence[str], game: Game
) -> str:
    """An adapter that sets the `variables` and makes the call, with where to save it."""
    path, name = path_of(term), target_of(term)[1]
    if path.suffix.lower() == ".ipynb":  # which cannot be imported
        file, text = path, _python(_calls(name, signatures, variables, ""), game)
    elif is_python(term):
        file, lines = path.with_name("adapter.py"), _calls(name, signatures, variables, "bot.")
        text = f"{_import(path.stem)}\n\n\n{_python(lines, game)}"
    else:
        file, text = path, _javascript(_calls(name, signatures, variables, None), game)
        if tags := _script_tags(path, outline, name):
            file, text = path.with_name("adapter.html"), f"{tags}<script>\n{text}</script>\n"
    task = f"Add this beside {name} in {file}" if file == path else f"Save this as {file}"
    answer = "column" if has_numbered_columns(game) else "row_column"
    convention = f'"rows", ["X", "O", None], ["board", "mark"], answer="{answer}"'
    spec = f"function({quote(f'{file}:{NAME}')}, {convention})"
    advice = f"An adapter can call it as its game does. {task}, and fill in each ..."
    return f"{advice}\n\n{text}\nIts spec is then:\n  {spec}"


def _calls(
    name: str, signatures: Signatures, variables: Sequence[str], module: str | None
) -> list[str]:
    """`module` goes before each of the bot's names. In JavaScript it is None."""
    is_python, module = module is not None, module or ""
    new, declare = ("", "") if is_python else ("new ", "const ")

    def call(function: str, signature: Signature) -> str:
        blanks = (
            f"{each}=..." if is_python else f"/* {each} */ ..." for each in signature.required
        )
        return f"{function}({', '.join(blanks)})"

    owner, _, method = name.rpartition(".")
    lines, function = [], module + name
    if signatures.constructor:
        lines.append(f"{declare}player = {new}{call(module + owner, signatures.constructor)}")
        function = f"player.{method}"
    for variable in variables:
        first, _, rest = variable.partition(".")
        if signatures.constructor and first != GLOBAL:
            lines.append(f"player.{rest if first in OF_THE_INSTANCE else variable} = ...")
        else:
            lines.append(f"{module}{rest if first == GLOBAL else variable} = ...")
    return [*lines, f"{declare}answer = {call(function, signatures.function)}"]


def _import(module: str) -> str:
    if not module.isidentifier():
        return f"from importlib import import_module\n\nbot = import_module({module!r})"
    return "import bot" if module == "bot" else f"import {module} as bot"


def _python(lines: list[str], game: Game) -> str:
    cell, answer = _cell_and_answer(game)
    body = [f'"""{cell} is "X", "O" or None, and `mark` is to move."""', *lines]
    body.append(f"return ...  # {answer}")
    return f"def {NAME}(rows, mark):\n" + indent("\n".join(body), "    ") + "\n"


def _javascript(lines: list[str], game: Game) -> str:
    cell, answer = _cell_and_answer(game)
    body = "".join(f"  {line};\n" for line in lines) + f"  return ...; // {answer}\n"
    comment = f'// {cell} is "X", "O" or null, and `mark` is to move.'
    return f"{comment}\nfunction {NAME}(rows, mark) {{\n{body}}}\n"


def _cell_and_answer(game: Game) -> tuple[str, str]:
    axes = ["block", "layer", "row", "column"][-len(game.shape) :]
    answer = "the column, from 0" if has_numbered_columns(game) else f"[{', '.join(axes)}], from 0"
    return "From the top left, rows" + "".join(f"[{axis}]" for axis in axes), answer


def _script_tags(path: Path, outline: Outline, name: str) -> str:
    """The tags by which a new page could reach the function and its variables, if any could."""
    scripts, _ = scripts_of(path.resolve())
    is_hidden = any(map(scope_of, outline.named(name))) or any(
        each.kind == "module" or each.path.suffix.lower() in PAGES or "require(" in each.text
        for each in scripts
    )
    if is_hidden or not all(each.path.is_relative_to(path.resolve().parent) for each in scripts):
        return ""
    places = (each.path.relative_to(path.resolve().parent).as_posix() for each in scripts)
    return "".join(f'<script src="{escape(quote_url(place))}"></script>\n' for place in places)
