from arena.cli import options as o
from arena.cli.output import print_json


def command(move_timeout: o.MoveTimeout = None, as_json: o.Json = False) -> None:
    """List the players and utilities, yours in ./strategies too."""
    options = o.given(locals())
    from arena.cli.terminal.tables import print_table
    from arena.specs.catalogue import catalogue
    from arena.workers.loading import isolated_resolver

    with isolated_resolver(**options) as resolver:
        sections = catalogue(resolver.load)
    if as_json:
        return print_json(None, **sections)
    for index, (title, rows) in enumerate(item for item in sections.items() if item[1]):
        print(end="\n" * bool(index))
        print_table(title.capitalize(), list(rows[0]), (list(row.values()) for row in rows))
    return None
