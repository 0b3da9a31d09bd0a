"""The commands, and the one place where errors become messages and exit statuses."""

import re
import sys
import warnings
from typing import Any

import click

import sqlmine
from sqlmine.cli import options
from sqlmine.cli.printing import Printer, showing_sql, tell


class _Command(click.Command):
    def invoke(self, context: click.Context) -> Any:
        given = {k: v for k, v in context.params.items() if v is not None and v != ()}
        if given.pop("show_sql", False):
            context.with_resource(showing_sql())
            given.setdefault("progress", False)
        context.params = given
        try:
            with warnings.catch_warnings(action="ignore", category=sqlmine.SqlmineWarning):
                return super().invoke(context)  # the summary repeats each warning
        except BrokenPipeError:
            raise
        except (sqlmine.SqlmineError, OSError, MemoryError) as error:
            tell(f"Error: {_with_flags(str(error) or 'Out of memory.')}")
            sys.exit(2 if isinstance(error, sqlmine.UsageError) else 1)


def _with_flags(message: str) -> str:
    """Spell the Python arguments in a message as flags."""
    flags = {str(option.name): option.opts[0] for option in mine.params if option.opts[0][0] == "-"}
    message = message.replace("rules=False", "--no-rules").replace(" as con.", " with --db.")
    message = message.replace("header=False", "--no-header")
    message = re.sub(r'(?<="), (?=[a-z_]+=")', " ", message)
    message = re.sub(
        rf"(?<![^\s(])({'|'.join(flags)})=(True)?",
        lambda match: flags[match[1]] + ("" if match[2] else " "),
        message,
    )
    compound = "|".join(name for name in flags if "_" in name)
    return re.sub(rf'(?<![\w"])({compound})\b', lambda match: flags[match[1]], message)


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="sqlmine")
def main() -> None:
    """Find frequent itemsets and association rules where the data is."""


main.command_class = _Command


@main.command()
@click.argument("source")
@options.database(required=False)
@options.reading
@options.thresholds
@options.search
@options.running
@options.output
def mine(source: str, **arguments: Any) -> None:
    """Mine SOURCE: a table, a view, a SELECT, a file, a glob, or - for standard input."""
    if "name" in arguments and "con" not in arguments:
        raise click.UsageError("--name keeps the result in a database. Add --db FILE.")
    printer = Printer.take(arguments, source)
    with sqlmine.mine(source, **arguments) as result:
        tell(_with_flags(result.describe()))
        printer.show(result.rules if arguments.get("rules", True) else result.itemsets)


@main.command()
@click.argument("stored", metavar="NAME")
@options.database(required=True)
@options.thresholds
@options.running
@options.output
def derive(stored: str, con: str, **arguments: Any) -> None:
    """Make rules at other settings from the itemsets of NAME, without reading the source."""
    printer = Printer.take(arguments, con)
    with sqlmine.open(stored, con) as result:
        derived = result.derive_rules(**arguments)
        tell(_with_flags(derived.describe()))
        printer.show(derived.rules)


def _viewer(view: str) -> None:
    @main.command(view, help=f"Print the {view} of the stored result NAME.")
    @click.argument("name")
    @options.database(required=True)
    @options.condition
    @options.output
    def show(name: str, con: str, where: str | None = None, **arguments: Any) -> None:
        printer = Printer.take(arguments, con)
        with sqlmine.open(name, con) as result:
            printer.show(getattr(result, view), where)


_viewer("rules")
_viewer("itemsets")


@main.command("list")
@options.database(required=True)
@click.option("--schema", help="Default: main.")
def list_(con: str, schema: str | None = None) -> None:
    """List the stored results."""
    for name in sqlmine.list_results(con, schema):
        tell(name, err=False)


@main.command()
@click.argument("name")
@options.database(required=True)
def drop(name: str, con: str) -> None:
    """Remove the stored result NAME, and nothing else."""
    with sqlmine.open(name, con) as result:
        result.drop()
    tell(f"Dropped {name}.")
