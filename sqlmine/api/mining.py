"""mine(): checks the arguments, and starts the run of pipeline/mining.py."""

import warnings

from sqlmine.api.result import Result
from sqlmine.arguments.expressions import Columns
from sqlmine.arguments.reading import BINS, Reading
from sqlmine.arguments.settings import (
    MAX_RESULTS,
    MIN_CONFIDENCE,
    Items,
    Settings,
    check_customers,
    check_top_k,
)
from sqlmine.engines.connections import Connection
from sqlmine.errors import SqlmineWarning, UsageError
from sqlmine.pipeline.mining import run
from sqlmine.pipeline.starting import start_run
from sqlmine.results.columns import check_names
from sqlmine.results.layouts import RESULT
from sqlmine.runtime.messages import message


def mine(
    source: object,
    con: Connection = None,
    *,
    basket: str | list[str] | None = None,
    item: str | None = None,
    layout: str | None = None,
    columns: list[str] | None = None,
    separator: str | None = None,
    bins: int = BINS,
    header: bool | int | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    fold_case: bool = False,
    where: str | None = None,
    max_basket_size: int | None = None,
    min_support: float | None = None,
    min_count: int | None = None,
    top_k: int | None = None,
    min_confidence: float = MIN_CONFIDENCE,
    min_lift: float | None = None,
    min_customers: int | None = None,
    max_size: int | None = None,
    max_antecedent: int | None = None,
    max_consequent: int | None = None,
    antecedent: Items = None,
    consequent: Items = None,
    exclude: Items = None,
    kind: str = "frequent",
    rules: bool = True,
    by: Columns = None,
    customer: str | None = None,
    label: str | None = None,
    values: Columns = None,
    levels: str | list[str] | None = None,
    across: str | None = None,
    target: str | None = None,
    algorithm: str = "auto",
    into: Connection = None,
    name: str | None = None,
    replace: bool = False,
    max_results: int = MAX_RESULTS,
    memory_limit: str | int | None = None,
    progress: bool | None = None,
) -> Result:
    """Find the frequent itemsets of `source`, and the rules among them.

    With no threshold and no `top_k`, the result holds the 100,000 commonest rules of up to three
    items, with one consequent. Read `highlights()` first.

    Args:
        source: A table's or view's name, a SELECT, a file or glob, a frame, or a list of baskets.
        con: The database to work in: a connection, a DuckDB file or a URL. By default, a private
            DuckDB in memory.

    How to read the source. What is not given is inferred:
        basket: The column, or columns, that say which basket a row belongs to.
        item: The column of items.
        layout: "long" (a row for each basket and item), "list" (several items in a cell), "lines"
            (a basket on each line of a file), "onehot" (a column for each item) or "attributes"
            (each cell becomes an item such as `colour=red`).
        columns: The columns that hold the items, for "list", "onehot" and "attributes".
        separator: What stands between the items of a list or a line.
        bins: Into how many ranges a numeric attribute is cut.
        header: Whether a file has a header, or the number of lines to skip above it.
        encoding: A text file's encoding, such as "cp1252".
        sheet: A workbook's sheet, by name or number.
        fold_case: Merge items that differ only in letter case.
        where: A SQL condition on the source's rows.
        max_basket_size: Leave out the baskets that have more distinct items.

    What to find:
        min_support: The least share of the baskets, in (0, 1], that an itemset must be in.
        min_count: The same as a number of baskets. With both, the stricter holds.
        top_k: Keep the k commonest rules, and find the threshold that this takes.
        min_confidence: The least confidence of a rule.
        min_lift: The least lift of a rule.
        min_customers: The least number of distinct customers of a rule. It needs `customer`.
        max_size: The most items in an itemset, and so in a rule.
        max_antecedent: The most items on the left of a rule.
        max_consequent: The most items on the right of a rule.
        antecedent: Items of which the left of a rule holds at least one.
        consequent: The only items that the right of a rule may hold.
        exclude: Items to leave out.
        kind: Which itemsets: "frequent", "closed" or "maximal".
        rules: False finds only itemsets.

    Further columns of the source:
        by: Each value of these is a segment, which is mined on its own. It may be a named SQL
            expression, such as `{"week": "date_trunc('week', day)"}`.
        customer: Whose basket it is. A few loyal shoppers then cannot make a rule significant.
        label: A readable name for each item.
        values: Numbers to sum for each rule: columns, or `{"revenue": "quantity * price"}`.
        levels: An item's ancestors, such as its category, the nearest first. They become items too.
        across: The two sides of a rule share no value of this column.
        target: The attribute to explain. Its values are the consequents, and rows without it are
            left out.

    How to run:
        algorithm: "apriori" (wholly in SQL), "fpgrowth" or "auto". The results are identical.
        into: A DuckDB connection or file for the work and the result, so that `con` is only read.
        name: Store the result as the views `<name>_itemsets`, `<name>_rules`, `<name>_measures`,
            `<name>_highlights` and `<name>_summary`. Without a name it is temporary.
        replace: Replace the result of that name.
        max_results: Refuse a run that needs more itemsets, or more rules.
        memory_limit: Such as "2GB", for FP-Growth and for a DuckDB that sqlmine opens.
        progress: Show the steps on standard error. By default, on a terminal or in a notebook.

    Raises:
        UsageError: An argument is wrong, whatever the data holds.
        TooManyResults: The run passes `max_results`. The message names a setting that fits.
        SqlmineError: The run is refused or fails for any other reason.
    """
    reading = Reading(
        basket=basket,
        item=item,
        layout=layout,
        columns=columns,
        separator=separator,
        bins=bins,
        header=header,
        encoding=encoding,
        sheet=sheet,
        fold_case=fold_case,
        where=where,
        max_basket_size=max_basket_size,
        by=by,
        label=label,
        values=values,
        levels=levels,
        across=across,
        customer=customer,
        target=target,
    )
    settings = Settings(
        min_support=min_support,
        min_count=min_count,
        top_k=top_k,
        min_confidence=min_confidence,
        min_lift=min_lift,
        min_customers=min_customers,
        max_size=max_size,
        max_antecedent=max_antecedent,
        max_consequent=max_consequent,
        antecedent=antecedent,
        consequent=consequent,
        exclude=exclude,
        kind=kind,
        rules=rules,
        algorithm=algorithm,
        max_results=max_results,
    )
    _check_together(reading, settings)
    with start_run(
        source,
        con,
        into=into,
        memory_limit=memory_limit,
        progress=progress,
        keeps=RESULT,
        name=name,
        replace=replace,
    ) as (work, stored):
        tables, warning = run(work, source, reading, settings, stored)
    if warning:
        warnings.warn(warning, SqlmineWarning, stacklevel=2)
    return Result(tables)


def _check_together(reading: Reading, settings: Settings) -> None:
    check_names(reading.features)
    if not settings.rules and (reading.values or reading.across or reading.customer):
        raise UsageError(
            message(
                "`values`, `across` and `customer` are about rules, so they cannot go with "
                "`rules=False`."
            )
        )
    check_customers(reading, settings)
    check_top_k(settings)
