"""Everything that a spec can name from here."""

from arena.errors import ArenaError
from arena.players.parameters import Tunable
from arena.players.player import Definition, write_call
from arena.plugins.code import Source
from arena.specs.discovery import Loader, built_ins, users_files


def catalogue(load: Loader) -> dict[str, list[dict[str, str]]]:
    """Rows for the built-in players and utilities, for ./strategies, and for its problems."""
    found: dict[str, list[dict[str, str]]] = {
        "players": [_row(d) for d in built_ins().values() if not d.is_utility],
        "utilities": [_row(d) for d in built_ins().values() if d.is_utility],
        "yours": [],
        "problems": [],
    }
    for path in users_files():
        try:
            for name, definition in load(Source.read(path)).items():
                if name.lower() in built_ins():
                    problem = f"{name} is a built-in's name, and those are reserved: rename it"
                    found["problems"].append({"file": str(path), "problem": problem})
                else:
                    found["yours"].append(_row(definition) | {"kind": definition.kind})
        except ArenaError as error:
            found["problems"].append({"file": str(path), "problem": str(error)})
    return found


def _row(definition: Definition) -> dict[str, str]:
    parameters = [
        f"{name}={parameter.default}" if isinstance(parameter, Tunable) else name
        for name, parameter in definition.parameters.items()
    ]
    return {"name": write_call(definition.name, parameters), "about": definition.doc.split("\n")[0]}
