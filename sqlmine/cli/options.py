"""The flags, in the groups that commands share. A flag that is not given is not passed on."""

from collections.abc import Callable
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

import click

from sqlmine.analysis.partners import ORDERS
from sqlmine.arguments.reading import BINS, LAYOUTS
from sqlmine.arguments.settings import ALGORITHMS, KINDS, MAX_RESULTS

type Decorator = Callable[[Any], Any]

# The headings of --help, in order. A flag that is not listed says what to find.
_FINDING = "What to find"
SECTIONS = {
    "Database": "con into name replace schema related after sequences dialect",
    "What to read": """source basket item layout columns separator bins header header_lines
        encoding sheet fold_case where max_basket_size time""",
    _FINDING: "",
    "Further columns": "by customer label values levels across same target",
    "Output": "format output top order_by title select",
    "Running": "algorithm max_results memory_limit progress show_sql help",
}


def section_of(flag: click.Parameter) -> str:
    name = "help" if "--help" in flag.opts else flag.name
    return next((title for title in SECTIONS if name in SECTIONS[title].split()), _FINDING)


def fraction(text: str) -> float:
    """`0.01` or `1%`."""
    try:
        # In decimal, because 7 / 100 and 0.07 can be different floats.
        return float(Decimal(text[:-1]) / 100 if text.endswith("%") else Decimal(text))
    except InvalidOperation:
        raise click.BadParameter(f"{text!r} is not a fraction such as 0.01 or 1%.") from None


def character(text: str) -> str:
    return text.replace("\\t", "\t")  # a tab is hard to type in a shell


def group(*options: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def switch(flag: str, help: str) -> Decorator:
    return click.option(flag, is_flag=True, default=None, help=help)


def items(flag: str, help: str) -> Decorator:
    return click.option(flag, multiple=True, metavar="ITEM", help=f"{help}; repeatable.")


def database(required: bool) -> Decorator:
    return click.option(
        "--db",
        "con",
        metavar="FILE|URL",
        required=required,
        envvar="SQLMINE_DB",
        help="A DuckDB file, or a URL such as postgresql://host/shop.",
    )


def item(required: bool) -> Decorator:
    return click.option("--item", metavar="COLUMN", required=required, help="The column of items.")


def basket_and_item(required: bool) -> Decorator:
    column: dict[str, Any] = {"metavar": "COLUMN", "required": required}
    return group(
        click.option("--basket", multiple=True, **column, help="The basket key; repeatable."),
        item(required),
    )


where = click.option("--where", metavar="SQL", help="A condition on the source's rows.")
layout = group(
    click.option("--layout", type=click.Choice(LAYOUTS), help="How the source holds baskets."),
    click.option("--columns", multiple=True, help="For layouts with several; repeatable."),
    click.option("--separator", type=character, help="Between the items of a list or a line."),
    click.option("--bins", type=int, help=f"Ranges for a numeric attribute. Default: {BINS}."),
    click.option("--header/--no-header", default=None, help="Whether a file has one."),
    click.option("--header-lines", type=int, metavar="N", help="Skip N lines. Also: --header N."),
    click.option("--encoding", help="A text file's encoding. Default: detected."),
    click.option("--sheet", help="A workbook's sheet, by name or number."),
    switch("--fold-case", help="Merge items that differ only in letter case."),
    where,
    click.option("--max-basket-size", type=int, help="Leave out baskets with more items."),
)
reading = group(basket_and_item(required=False), layout)
min_confidence = click.option("--min-confidence", type=fraction, help="The least confidence.")
max_results = click.option(
    "--max-results", type=int, help=f"Refuse more. Default: {MAX_RESULTS:,}."
)
least = group(
    click.option("--min-support", type=fraction, help="Share of the baskets: 0.01 or 1%."),
    click.option("--min-count", type=int, help="Number of baskets."),
    min_confidence,
    click.option("--min-lift", type=float, help="The least lift."),
)
thresholds = group(
    least,
    click.option("--min-customers", type=int, help="Number of customers; needs --customer."),
    max_results,
)
max_size = click.option("--max-size", type=int, help="Most items in an itemset.")
max_antecedent = click.option("--max-antecedent", type=int, help="Most items on a rule's left.")
side_caps = group(
    max_antecedent, click.option("--max-consequent", type=int, help="Most items on its right.")
)
top_k = click.option("--top-k", type=int, help="The k commonest rules, with no threshold to guess.")
sides = group(
    items("--antecedent", help="The left holds at least one of these"),
    items("--consequent", help="The right holds only these"),
)
rule_choice = group(top_k, max_size, side_caps, sides)


def columns(flag: str, help: str) -> Decorator:
    return click.option(flag, multiple=True, metavar="COLUMN", help=f"{help}; repeatable.")


def column_or_expression(text: str) -> str | dict[str, str]:
    name, equals, sql = map(str.strip, text.partition("="))
    is_named = name and equals and sql and not name.endswith(("<", ">", "!"))
    return {name: sql} if is_named else text


def expressions(flag: str, help: str) -> Decorator:
    return click.option(
        flag,
        multiple=True,
        type=column_or_expression,
        metavar="COLUMN|NAME=SQL",
        help=f"{help}; repeatable.",
    )


by = expressions("--by", help="Each value is a segment, mined on its own")
values = expressions("--values", help="Numbers to sum for each rule")
levels = columns("--levels", help="An item's ancestors, the nearest first")
label = click.option("--label", metavar="COLUMN", help="A readable name for each item.")
customer = click.option("--customer", metavar="COLUMN", help="Whose basket it is.")
across = click.option("--across", metavar="COLUMN", help="The two sides share no value of this.")
partners = group(
    click.option("--n", "-n", type=int, help="Partners for each item. Default: 5."),
    click.option("--order-by", type=click.Choice(ORDERS), help="Default: leverage."),
    click.option("--same", metavar="COLUMN", help="An item and its partner share a value of this."),
)
features = group(
    by,
    customer,
    label,
    values,
    levels,
    across,
    click.option("--target", metavar="COLUMN", help="The attribute that the rules explain."),
)
memory_limit = click.option(
    "--memory-limit", metavar="SIZE", help="Such as 2GB. Default: 80% of RAM."
)
kind = group(
    click.option("--kind", type=click.Choice(KINDS), help="Which itemsets. Default: frequent."),
    click.option("--rules/--no-rules", default=None, help="Find rules, or itemsets only."),
)
algorithm = click.option("--algorithm", type=click.Choice(ALGORITHMS), help="Default: auto.")
exclude = items("--exclude", help="Leave this item out")
mining = group(
    click.option("--into", metavar="FILE", help="Only read --db, and work in this DuckDB file."),
    exclude,
    memory_limit,
)
storing = group(
    click.option("--name", help="Keep the result in --db under this prefix."),
    switch("--replace", help="Replace the result of that name."),
)
running = group(
    click.option("--progress/--no-progress", default=None, help="Default: on a terminal."),
    switch("--show-sql", help="Print each statement on standard error."),
)
output = group(
    click.option("--format", type=click.Choice(["table", "csv", "json"]), help="Default: table."),
    click.option("--output", type=click.Path(path_type=Path), help="Write to this file."),
    click.option(
        "--top", type=click.IntRange(1), metavar="N", help="Default: 20 in a table, else all."
    ),
)
order = click.option("--order-by", metavar="COLUMN", help="Highest first. Default: lift, or count.")
viewing = group(
    click.argument("name"),
    database(required=True),
    click.option("--where", metavar="SQL", help="A condition on the view's columns."),
    output,
    order,
)
applying = group(
    click.argument("name"), database(required=True), memory_limit, running, output, order
)
other_data = group(click.argument("source"), reading, by, levels)
offering = group(
    click.option("--n", "-n", type=int, help="Items for each basket. Default: 5."),
    click.option("--min-lift", type=float, help="Offer only by rules above it. Default: 1."),
)
same_data = click.option("--source", help="The data that was mined. Default: as recorded.")
events = group(
    click.argument("source"),
    database(required=False),
    click.option("--customer", metavar="COLUMN", help="Whose line it is."),
    click.option(
        "--time",
        type=column_or_expression,
        metavar="COLUMN|NAME=SQL",
        help="Its date, timestamp or number.",
    ),
    item(required=False),
    layout,
    label,
    algorithm,
    mining,
    storing,
    running,
    output,
    order,
)


def span(flag: str, help: str) -> Decorator:
    return click.option(flag, metavar="14d|30min|NUMBER", help=help)
