"""The commands: each declares its flags, makes one call and prints the answer."""

import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

import sqlmine
from sqlmine.analysis.partners import ORDERS
from sqlmine.analysis.significance import ALPHA
from sqlmine.arguments.features import Features
from sqlmine.cli import options
from sqlmine.cli.printing import (
    Printer,
    print_highlights,
    print_profile,
    rules_with,
    tell,
)
from sqlmine.cli.running import Command
from sqlmine.engines.dialect import DIALECTS
from sqlmine.results.columns import OF_SEQUENCES, check_among, check_order
from sqlmine.runtime.messages import joined, with_flags


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(sqlmine.__version__)
def main() -> None:
    """Find frequent itemsets and association rules where the data is."""


main.command_class = Command


@main.command()
@click.argument("source")
@options.database(required=False)
@options.reading
@options.thresholds
@options.rule_choice
@options.kind
@options.features
@options.algorithm
@options.mining
@options.storing
@options.running
@options.output
@options.order
def mine(source: str, **arguments: Any) -> None:
    """Mine SOURCE: a table, a view, a SELECT, a file, a glob, or - for standard input."""
    _check_storing(arguments)
    printer = Printer.take(arguments, source)
    # Checked now, so that a slip does not show only after a stored result is replaced.
    by, sums = (_possible_names(arguments.get(name, ())) for name in ("by", "values"))
    features = Features(by=by, sums=sums, customer=arguments.get("customer"))
    check_order(printer.order_by, features, arguments.get("rules", True))
    with sqlmine.mine(source, **arguments) as result:
        printer.show_result(result, arguments.get("rules", True))


@main.command()
@click.argument("stored", metavar="NAME")
@options.database(required=True)
@options.thresholds
@options.rule_choice
@options.storing
@options.running
@options.output
@options.order
def derive(stored: str, con: str, **arguments: Any) -> None:
    """Make rules at other settings from the itemsets of NAME, without reading the source."""
    printer = Printer.take(arguments, con)
    with sqlmine.open(stored, con) as result:
        if printer.order_by:
            result.measures.top(1, printer.order_by)
        printer.show_result(result.derive_rules(**arguments), has_rules=True)


def _possible_names(given: Sequence[str | dict[str, str]]) -> tuple[str, ...]:
    """Whether `a=b` is an expression or a column shows only when the source is read."""
    expressions = [entry for entry in given if isinstance(entry, dict)]
    return (
        *(name for entry in given for name in ([entry] if isinstance(entry, str) else entry)),
        *(f"{name}={sql}" for entry in expressions for name, sql in entry.items()),
    )


def _check_storing(arguments: dict[str, Any]) -> None:
    if "name" in arguments and not {"con", "into"} & set(arguments):
        raise click.UsageError("--name keeps the result in a database. Add --db FILE.")


@main.command()
@click.argument("source")
@options.database(required=False)
@options.reading
@options.partners
@options.label
@options.customer
@options.across
@options.switch("--substitutes", help="The items bought with it less often than expected.")
@click.option("--significant/--no-significant", default=None, help="Default: with no threshold.")
@options.items("--items", help="Only the partners of this item")
@options.thresholds
@options.algorithm
@options.mining
@options.storing
@options.running
@options.output
def related(source: str, order_by: str = ORDERS[0], **arguments: Any) -> None:
    """List what is bought together with each item of SOURCE."""
    _check_storing(arguments)
    printer = Printer.take(arguments, source)
    with sqlmine.related(source, order_by=order_by, **arguments) as partners:
        tell(with_flags(joined("\n", [f"Pairs of items: {len(partners):,}", *partners.notes])))
        printer.show(partners)


@main.command()
@options.events
@options.span("--within", help="How long the follow-up is. Default: the next event.")
@options.switch("--repeats", help="Keep the event's own items in its follow-up.")
@options.thresholds
@options.top_k
@options.max_size
@options.max_antecedent
@options.sides
def after(source: str, **arguments: Any) -> None:
    """List what the customers of SOURCE buy next."""
    _check_storing(arguments)
    printer = Printer.take(arguments, source)
    check_order(printer.order_by, Features(customer="customer"), with_measures=False)
    with sqlmine.after(source, **arguments) as rules:
        tell(with_flags(joined("\n", rules.notes)))
        if printer.as_table and not printer.order_by:
            print_highlights(rules.highlights(printer.table_rows).to_arrow(), with_base_rate=True)
        else:
            printer.show(rules)


@main.command()
@options.events
@options.span("--max-gap", help="The longest time from one step to the next.")
@click.option("--min-support", type=options.fraction, help="Share of the customers: 0.01 or 1%.")
@click.option("--min-count", type=int, help="Number of customers.")
@options.min_confidence
@click.option("--top-k", type=int, help="The k commonest. Default: 1,000, with no threshold.")
@click.option("--max-size", type=int, help="Most items in a sequence. Default: 3.")
@options.max_results
def sequences(source: str, **arguments: Any) -> None:
    """List the sequences that many customers of SOURCE go through."""
    _check_storing(arguments)
    printer = Printer.take(arguments, source)
    check_among(printer.order_by, OF_SEQUENCES)
    with sqlmine.sequences(source, **arguments) as found:
        tell(with_flags(joined("\n", found.notes)))
        paths = "confidence is not null"
        if not printer.as_table or printer.order_by:
            printer.show(found)
        elif len(found.top(1, where=paths)):
            tell("The commonest of two steps or more:")
            printer.show(found, paths)
        elif len(found):
            tell("None has two steps: too few customers have their items at two times.")
            printer.show(found)


@main.command()
@click.argument("source")
@options.database(required=False)
@options.reading
@options.max_size
@options.mining
@options.running
@click.option("--format", type=click.Choice(["table", "json"]), help="Default: table.")
def profile(source: str, format: str = "table", **arguments: Any) -> None:
    """Show the baskets of SOURCE, and how many itemsets each support would give."""
    found = sqlmine.profile(source, **arguments)
    tell(with_flags(found.describe()))
    print_profile(found, format)


@main.command()
@click.argument("source")
@click.option("--dialect", type=click.Choice(DIALECTS), help="Default: duckdb.")
@options.basket_and_item(required=True)
@options.where
@click.option("--max-size", type=int, help="Most items in an itemset. Rules need it.")
@options.least
@options.side_caps
@options.exclude
@options.by
@options.label
@options.values
@options.across
@options.switch("--related", help="The bought-together table instead of rules.")
@options.partners
@click.option("--name", help="The prefix of the views. Default: mined.")
@options.switch("--select", help="A single SELECT, such as a dbt model.")
def sql(source: str, **arguments: Any) -> None:
    """Print SQL that mines SOURCE, a table or a SELECT, with no Python."""
    click.echo(sqlmine.to_sql(source, **arguments), nl=False)


@main.command()
@options.viewing
@options.switch("--significant", help="Only the rules that chance does not explain.")
@click.option("--alpha", type=options.fraction, help=f"For --significant. Default: {ALPHA}.")
def rules(significant: bool = False, alpha: float | None = None, **arguments: Any) -> None:
    """Print the rules of the stored result NAME."""
    if significant or alpha is not None:
        _view(lambda result: result.significant(ALPHA if alpha is None else alpha), **arguments)
    else:
        _view(lambda result: rules_with(result, arguments.get("order_by")), **arguments)


@main.command()
@click.argument("name")
@options.database(required=True)
@options.output
def highlights(name: str, con: str, **output: Any) -> None:
    """Print the rules to read first of the stored result NAME."""
    printer = Printer.take(output, con)
    with sqlmine.open(name, con) as result:
        if printer.as_table:
            printer.show_highlights(result)
        else:
            printer.write(result.highlights(printer.table_rows))


@main.command()
@options.viewing
def itemsets(**arguments: Any) -> None:
    """Print the itemsets of the stored result NAME."""
    _view(lambda result: result.itemsets, **arguments)


@main.command()
@options.viewing
def measures(**arguments: Any) -> None:
    """Print the rules of the stored result NAME, with every measure."""
    _view(lambda result: result.measures, **arguments)


def _view(
    rows: Callable[[sqlmine.Result], sqlmine.Handle],
    name: str,
    con: str,
    where: str | None = None,
    **output: Any,
) -> None:
    printer = Printer.take(output, con)
    with sqlmine.open(name, con) as result:
        printer.show(rows(result), where)


@main.command()
@options.applying
@options.other_data
@options.offering
@options.switch("--fill", help="Complete each list with the commonest items.")
def recommend(**arguments: Any) -> None:
    """List the items to offer each basket of SOURCE, by the rules of NAME."""
    _apply(sqlmine.Result.recommend, **arguments)


@main.command()
@options.applying
@options.other_data
@options.offering
@click.option("--seed", type=int, help="Decides which items are hidden. Default: 0.")
def backtest(**arguments: Any) -> None:
    """Hide an item of each basket of SOURCE, and count how often the rules of NAME offer it."""
    _apply(sqlmine.Result.backtest, **arguments)


@main.command()
@options.applying
@options.other_data
def evaluate(**arguments: Any) -> None:
    """Count the rules of NAME on the baskets of SOURCE."""
    _apply(sqlmine.Result.evaluate, **arguments)


@main.command()
@options.applying
@options.items("--antecedent", help="An item on the left of the rule")
@options.items("--consequent", help="An item on its right")
@options.switch("--missing", help="The baskets that hold the left and miss the right.")
@options.same_data
def baskets(antecedent: Any = None, consequent: Any = None, **arguments: Any) -> None:
    """List the baskets behind a rule of NAME."""
    _apply(sqlmine.Result.baskets, antecedent=antecedent, consequent=consequent, **arguments)


@main.command()
@options.applying
@click.argument("a")
@click.argument("b", required=False)
@options.same_data
def compare(**arguments: Any) -> None:
    """Show how the rules of NAME differ between its segments A and B, or A and the rest."""
    _apply(sqlmine.Result.compare, **arguments)


def _apply(
    call: Callable[..., sqlmine.Handle],
    name: str,
    con: str,
    memory_limit: str | None = None,
    **arguments: Any,
) -> None:
    printer = Printer.take(arguments, arguments.get("source", ""))
    with sqlmine.open(name, con, memory_limit=memory_limit) as result:
        with warnings.catch_warnings(
            record=True, action="always", category=sqlmine.SqlmineWarning
        ) as said:
            rows = call(result, **arguments)
        tell("\n".join([f"{len(rows):,} rows", *(with_flags(warning.message) for warning in said)]))
        printer.show(rows)


@main.command()
@click.argument("name")
@options.database(required=True)
@click.option("--output", type=click.Path(path_type=Path), help="Default: NAME.html.")
@click.option("--title", help="Default: NAME.")
def report(name: str, con: str, output: Path | None = None, title: str | None = None) -> None:
    """Write the stored result NAME as one HTML file that opens offline."""
    output = output or Path(Path(f"{name}.html").name)
    with sqlmine.open(name, con) as result:
        result.report(output, title=title)
    tell(f"Wrote {output}.")


@main.command("list")
@options.database(required=True)
@click.option("--schema", help="Default: the current one.")
def list_(con: str, schema: str | None = None) -> None:
    """List the stored results."""
    for name in sqlmine.list_results(con, schema):
        tell(name, err=False)


@main.command()
@click.argument("name")
@options.database(required=True)
@options.switch("--related", help="Remove NAME_related instead.")
@options.switch("--after", help="Remove NAME_after instead.")
@options.switch("--sequences", help="Remove NAME_sequences instead.")
def drop(name: str, con: str, **kinds: bool) -> None:
    """Remove the stored result NAME, and nothing else."""
    others: dict[str, Callable[[str, str], Any]] = {
        "related": sqlmine.open_related,
        "after": sqlmine.open_after,
        "sequences": sqlmine.open_sequences,
    }
    for open_ in [others[kind] for kind in kinds] or [sqlmine.open]:
        with open_(name, con) as stored:
            stored.drop()
    tell(f"Dropped {name}.")
