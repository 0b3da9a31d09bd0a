"""to_sql(): checks the arguments, and has pipeline/script.py write the SQL."""

from sqlmine.analysis.partners import LEAST_COUNT, ORDERS, PARTNERS, Wanted
from sqlmine.arguments.checks import check_choice, check_count
from sqlmine.arguments.expressions import Columns
from sqlmine.arguments.reading import Reading
from sqlmine.arguments.settings import MIN_CONFIDENCE, Items, Settings
from sqlmine.engines.dialect import DIALECTS, Dialect
from sqlmine.errors import UsageError
from sqlmine.pipeline.script import Job, write_script, write_select
from sqlmine.results.columns import check_names
from sqlmine.runtime.messages import message

MAX_SIZE = 12


def to_sql(
    source: str,
    *,
    basket: str | list[str],
    item: str,
    max_size: int | None = None,
    dialect: str = "duckdb",
    where: str | None = None,
    min_support: float | None = None,
    min_count: int | None = None,
    min_confidence: float | None = None,
    min_lift: float | None = None,
    max_antecedent: int | None = None,
    max_consequent: int | None = None,
    exclude: Items = None,
    by: Columns = None,
    label: str | None = None,
    values: Columns = None,
    across: str | None = None,
    related: bool = False,
    n: int | None = None,
    order_by: str | None = None,
    same: str | None = None,
    name: str = "mined",
    select: bool = False,
) -> str:
    """SQL that mines a table of order lines with no Python. It counts the baskets when it runs.

    Args:
        source: A table's or view's name, or a SELECT.
        basket: The column, or columns, that say which basket a row belongs to.
        item: The column of items.
        max_size: The most items in an itemset, from 2 to 12. Each size is a step of the script.
            Rules need it.
        dialect: "duckdb", "postgres", "clickhouse", "spark" or "bigquery".
        where: A SQL condition on the source's rows.
        min_support: The least share of the baskets, in (0, 1], that an itemset must be in.
        min_count: The same as a number of baskets. One of the two is needed.
        min_confidence: The least confidence of a rule. By default 0.1, and 0 with `related`.
        min_lift: The least lift of a rule.
        max_antecedent: The most items on the left of a rule.
        max_consequent: The most items on the right of a rule.
        exclude: Items to leave out.
        by: Mine each value of these columns, or named SQL expressions, on its own.
        label: The column with a readable name for each item.
        values: Columns, or named SQL expressions, to sum over the lines of each rule.
        across: The two sides of a rule share no value of this column, such as the category.
        related: Write the bought-together table of `sqlmine.related` instead of rules.
        n: With `related`, how many partners for each item. By default, 5.
        order_by: With `related`: "leverage", which is the default, "lift", "confidence" or "count".
        same: With `related`, partners share a value of this column.
        name: The script stores the result under this name, as `mine` or `related` would.
        select: Give a single SELECT of the rules or partners instead, such as a dbt model needs.
    """
    check_choice("related", related, (True, False))
    if related:
        of_rules = {"max_antecedent": max_antecedent, "max_consequent": max_consequent}
        _refuse("is for rules", by=by, values=values, **of_rules)
        partners = Wanted(PARTNERS if n is None else n, order_by or ORDERS[0])
        check_count("n", partners.n)
        check_choice("order_by", partners.order_by, ORDERS)
        if min_count is None and min_support is not None:
            min_count = LEAST_COUNT
    else:
        _refuse("needs `related=True`", n=n, order_by=order_by, same=same)
    if min_confidence is None:
        min_confidence = 0 if related else MIN_CONFIDENCE
    reading = Reading(
        basket=basket,
        item=item,
        where=where,
        by=by,
        label=label,
        values=values,
        across=across,
        same=same,
    )
    settings = Settings(
        min_support=min_support,
        min_count=min_count,
        min_confidence=min_confidence,
        min_lift=min_lift,
        max_size=2 if related else max_size,
        max_antecedent=max_antecedent,
        max_consequent=max_consequent,
        exclude=exclude,
    )
    check_choice("dialect", dialect, DIALECTS)
    _check(source, reading, settings)
    sql, job = Dialect(dialect), Job(source, reading, settings, partners if related else None)
    if not select:
        return write_script(sql, job, name) + "\n"
    if not sql.macros.computes_a_cte_once:
        raise UsageError(
            message(
                "`select=True` is not for {engine}, which would compute each level again for "
                "every later one. Leave it out for a script.",
                engine=sql.macros.title,
            )
        )
    return write_select(sql, job) + "\n"


def _refuse(reason: str, **arguments: object) -> None:
    for name, value in arguments.items():
        if value not in (None, [], ()):
            raise UsageError(message(f"`{name}` {reason}. Leave it out."))


def _check(source: str, reading: Reading, settings: Settings) -> None:
    if not (isinstance(source, str) and source.strip()):
        raise UsageError(f"source is a table's name or a SELECT; got {type(source).__name__}.")
    if not (reading.basket and reading.item):
        raise UsageError("SQL is written without a look at the table, so name basket and item.")
    check_names(reading.features)
    if not settings.has_threshold:
        raise UsageError(
            message("A script cannot search for a threshold. Pass `min_support` or `min_count`.")
        )
    if not settings.max_size or not 2 <= settings.max_size <= MAX_SIZE:
        raise UsageError(
            message(
                "A script needs `max_size`, from 2 to {most}, as each size is a step{got}.",
                most=MAX_SIZE,
                got=f"; got {settings.max_size}" if settings.max_size else "",
            )
        )
