"""to_sql(): checks the arguments, and has pipeline/script.py write the SQL."""

from sqlmine.arguments.checks import check_choice
from sqlmine.arguments.reading import Reading
from sqlmine.arguments.settings import MIN_CONFIDENCE, Items, Settings
from sqlmine.engines.dialect import DIALECTS, Dialect
from sqlmine.errors import UsageError
from sqlmine.pipeline.script import write_script, write_select
from sqlmine.runtime.messages import message

MAX_SIZE = 12


def to_sql(
    source: str,
    *,
    basket: str | list[str],
    item: str,
    max_size: int,
    dialect: str = "duckdb",
    where: str | None = None,
    min_support: float | None = None,
    min_count: int | None = None,
    min_confidence: float = MIN_CONFIDENCE,
    min_lift: float | None = None,
    max_antecedent: int | None = None,
    max_consequent: int | None = None,
    exclude: Items = None,
    name: str = "mined",
    select: bool = False,
) -> str:
    """SQL that mines a table of order lines with no Python. It counts the baskets when it runs.

    Args:
        source: A table's or view's name, or a SELECT.
        basket: The column, or columns, that say which basket a row belongs to.
        item: The column of items.
        max_size: The most items in an itemset, from 2 to 12. Each size is a step of the script.
        dialect: "duckdb", "postgres" or "spark".
        where: A SQL condition on the source's rows.
        min_support: The least share of the baskets, in (0, 1], that an itemset must be in.
        min_count: The same as a number of baskets. One of the two is needed.
        min_confidence: The least confidence of a rule.
        min_lift: The least lift of a rule.
        max_antecedent: The most items on the left of a rule.
        max_consequent: The most items on the right of a rule.
        exclude: Items to leave out.
        name: The script stores the result under this name, as `mine` would.
        select: Give a single SELECT of the rules instead, such as a dbt model needs.
    """
    reading = Reading(basket=basket, item=item, where=where)
    settings = Settings(
        min_support=min_support,
        min_count=min_count,
        min_confidence=min_confidence,
        min_lift=min_lift,
        max_size=max_size,
        max_antecedent=max_antecedent,
        max_consequent=max_consequent,
        exclude=exclude,
    )
    check_choice("dialect", dialect, DIALECTS)
    _check(source, reading, settings)
    sql = Dialect(dialect)
    if not select:
        return write_script(sql, source, reading, settings, name) + "\n"
    if not sql.macros.computes_a_cte_once:
        raise UsageError(
            message(
                "`select=True` is not for {engine}, which would compute each level again for "
                "every later one. Leave it out for a script.",
                engine=dialect.title(),
            )
        )
    return write_select(sql, source, reading, settings) + "\n"


def _check(source: str, reading: Reading, settings: Settings) -> None:
    if not (isinstance(source, str) and source.strip()):
        raise UsageError(f"source is a table's name or a SELECT; got {type(source).__name__}.")
    if not (reading.basket and reading.item):
        raise UsageError("SQL is written without a look at the table, so name basket and item.")
    if not settings.has_threshold:
        raise UsageError(
            message("A script cannot search for a threshold. Pass `min_support` or `min_count`.")
        )
    if not settings.max_size or not 2 <= settings.max_size <= MAX_SIZE:
        raise UsageError(
            message(
                "`max_size` is from 2 to {most}, as each size is a step of the script; got {size}.",
                most=MAX_SIZE,
                size=settings.max_size,
            )
        )
