from arena.cli import options as o
from arena.cli.output import print_json


def command(run: o.Run, as_json: o.Json = False) -> None:
    """Print a stored run's tables, and write its report.html again."""
    from arena.cli.terminal.tables import print_summary
    from arena.cli.terminal.verdicts import say
    from arena.store.manifest import read_manifest
    from arena.tournament.storing import write_results

    manifest, page = read_manifest(run), run / "report.html"
    if manifest["kind"] == "tuning":
        from arena.tuning.storage import write_report

        result = write_report(run, manifest)
        if as_json:
            return print_json(None, out=run, report=page, **result)
        say(f"{result['verdict']}: {result['player']}", *result["summary"], *result["advice"])
    else:
        summary = write_results(run)
        if as_json:
            standings = summary.standings.to_dict("records")
            return print_json(summary, "games", out=run, report=page, standings=standings)
        print_summary(summary)
    return say("", f"The report is {page}")
