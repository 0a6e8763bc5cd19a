"""Lay --help out in sections. Typer's own panels need rich, which is slow to import."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from typer.core import TyperCommand, TyperGroup

Row = tuple[str, str]


class SectionedGroup(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        rows = (
            (command.rich_help_panel, (name, command.get_short_help_str(limit=200)))  # type: ignore[attr-defined]
            for name, command in self.commands.items()
        )
        _write_sections(formatter, rows)


class SectionedCommand(TyperCommand):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        rows = []
        for parameter in sorted(self.get_params(ctx), key=lambda each: bool(_panel(each))):
            if row := parameter.get_help_record(ctx):
                rows.append((_panel(parameter) or f"{parameter.param_type_name.title()}s", row))
        _write_sections(formatter, rows)


def _panel(parameter: Any) -> str | None:
    return getattr(parameter, "rich_help_panel", None)


def _write_sections(formatter: Any, rows: Iterable[tuple[str, Row]]) -> None:
    sections = defaultdict(list)
    for title, row in rows:
        sections[title].append(row)
    for title, listed in sections.items():
        with formatter.section(title):
            formatter.write_dl(listed)
