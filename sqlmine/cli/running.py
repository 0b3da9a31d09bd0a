"""How any command is run, and the one place where errors become messages and exit statuses."""

import sys
import warnings
from itertools import pairwise
from typing import Any

import click

import sqlmine
from sqlmine.cli import options
from sqlmine.cli.printing import showing_sql, tell
from sqlmine.runtime.messages import with_flags


class Command(click.Command):
    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {title: [] for title in options.SECTIONS}
        for flag in self.get_params(context):
            if isinstance(flag, click.Option) and (record := flag.get_help_record(context)):
                sections[options.section_of(flag)].append(record)
        for title, records in sections.items():
            if records:
                with formatter.section(title):
                    formatter.write_dl(records)

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        """`--header` takes a number or nothing. Left to click, it would take the source too."""
        spelled = [
            "--header-lines" + word.removeprefix("--header")
            if word.startswith("--header=") or (word == "--header" and following.isdigit())
            else word
            for word, following in pairwise([*args, ""])
        ]
        return super().parse_args(context, spelled)

    def invoke(self, context: click.Context) -> Any:
        given = {k: v for k, v in context.params.items() if v is not None and v != ()}
        if given.pop("show_sql", False):
            context.with_resource(showing_sql())
            given.setdefault("progress", False)
        if "header_lines" in given:
            given["header"] = given.pop("header_lines")
        context.params = given
        try:
            with warnings.catch_warnings(action="ignore", category=sqlmine.SqlmineWarning):
                return super().invoke(context)  # the summary repeats each warning
        except BrokenPipeError:
            raise
        except (sqlmine.SqlmineError, OSError, MemoryError) as error:
            tell(f"Error: {with_flags(error) or 'Out of memory.'}")
            sys.exit(2 if isinstance(error, sqlmine.UsageError) else 1)
