"""What a command prints. Users' text never reaches the terminal as control characters."""

import json
import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self, cast

import click
import pyarrow as pa
lazy from rich import box
lazy from rich.console import Console
lazy from rich.table import Table
lazy from rich.text import Text

from sqlmine.api.handle import Handle
from sqlmine.api.profiling import Profile
from sqlmine.api.result import Result
from sqlmine.errors import UsageError
from sqlmine.output.display import brief, brief_highlights, cell, highlights_title, is_number
from sqlmine.output.export import check_target
from sqlmine.results.columns import view_to_order
from sqlmine.runtime.folders import temporary_folder
from sqlmine.runtime.messages import with_flags
from sqlmine.sources.inputs import check_not_input

_TABLE_ROWS = 20
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def tell(text: str, err: bool = True) -> None:
    click.echo(printable(text), err=err)


class _Teller(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


@contextmanager
def showing_sql() -> Iterator[None]:
    log, handler = logging.getLogger("sqlmine.sql"), _Teller()
    log.setLevel(logging.DEBUG)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(logging.NOTSET)


@dataclass(frozen=True)
class Printer:
    format: str | None
    output: Path | None
    top: int | None
    order_by: str | None

    @classmethod
    def take(cls, arguments: dict[str, Any], source: str) -> Self:
        """Remove the output flags from a command's arguments, and check them before the work."""
        printer = cls(*(arguments.pop(name, None) for name in cls.__annotations__))
        if printer.output:
            if printer.format == "table":
                raise UsageError("A table is for the terminal. Leave out --format or --output.")
            check_target(printer.output, printer.format)
            inputs = [source] + [arguments.get(name) for name in ("con", "into", "where")]
            inputs += ["/dev/stdin"] if source == "-" else []
            check_not_input(printer.output, inputs)
        return printer

    @property
    def as_table(self) -> bool:
        return not self.output and self.format in (None, "table")

    @property
    def table_rows(self) -> int:
        return _TABLE_ROWS if self.top is None else self.top

    def show(self, rows: Handle, where: str | None = None) -> None:
        n = self.table_rows if self.as_table else self.top
        by_sum = str(self.order_by).lower().endswith("_sum") and "rule" in rows.columns
        chosen = rows.top(n, self.order_by, where, bundles=self.as_table and by_sum)
        if not self.as_table:
            self.write(chosen)
            return
        ordered = [name for name in rows.columns if name.lower() == str(self.order_by).lower()]
        print_table(chosen.to_arrow(), [*brief(rows.columns), *ordered])

    def show_result(self, result: Result, has_rules: bool) -> None:
        tell(with_flags(result.describe()))
        if has_rules and self.as_table and not self.order_by:
            self.show_highlights(result)
        else:
            self.show(rules_with(result, self.order_by) if has_rules else result.itemsets)

    def show_highlights(self, result: Result) -> None:
        explains_an_item = result.summary.to_arrow()["consequent"][0].is_valid
        print_highlights(result.highlights(self.table_rows).to_arrow(), explains_an_item)

    def write(self, rows: Handle) -> None:
        """To the output file, or to standard output as CSV or JSON."""
        if self.output:
            rows.write(self.output, self.format)
            return
        with temporary_folder() as folder:
            path = folder / "rows"
            rows.write(path, self.format)
            with path.open(encoding="utf-8", newline="") as file:
                for block in iter(partial(file.read, 1 << 20), ""):
                    sys.stdout.buffer.write(printable(block).encode())
            sys.stdout.buffer.flush()


def rules_with(result: Result, order_by: str | None) -> Handle:
    return cast(Handle, getattr(result, view_to_order(order_by)))


def print_profile(profile: Profile, format: str) -> None:
    tables = {name: getattr(profile, name) for name in ("sizes", "top_items", "supports")}
    if format == "json":
        whole = {"baskets": profile.baskets, "items": profile.items}
        tell(
            json.dumps(whole | {name: t.to_pylist() for name, t in tables.items()}, default=str),
            err=False,
        )
        return
    for table in (profile.top_items, profile.supports):
        click.echo()
        print_table(table, table.column_names)


def print_highlights(highlights: pa.Table, with_base_rate: bool) -> None:
    if highlights.num_rows:
        tell(f"{highlights_title(highlights)}:")
        print_table(highlights, brief_highlights(highlights, with_base_rate))


def print_table(rows: pa.Table, wanted: list[str]) -> None:
    if not rows.num_rows:
        return
    names = [name for name in dict.fromkeys(wanted) if name in rows.column_names]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for name in names:
        is_text = not is_number(rows.schema.field(name).type)
        table.add_column(
            name, justify="left" if is_text else "right", no_wrap=not is_text, overflow="fold"
        )
    for row in rows.select(names).to_pylist():
        table.add_row(*(Text(_escaped(cell(name, value))) for name, value in row.items()))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


def _escaped(text: str) -> str:
    return printable(text).replace("\n", "\\n").replace("\t", " ")
