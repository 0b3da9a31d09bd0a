"""related(): what is bought together with each item."""

import warnings
from typing import Unpack

from sqlmine.analysis.partners import LEAST_COUNT, ORDERS, PARTNERS, Wanted
from sqlmine.api.finding import Finding
from sqlmine.arguments.checks import check_choice, check_count, check_keywords
from sqlmine.arguments.reading import Reading, ReadingArguments
from sqlmine.arguments.settings import MAX_RESULTS, Items, Settings, check_customers
from sqlmine.engines.connections import Connection
from sqlmine.errors import SqlmineWarning, UsageError
from sqlmine.pipeline.partners import find_partners
from sqlmine.pipeline.starting import start_run
from sqlmine.results.layouts import RELATED
from sqlmine.results.owner import Owner
from sqlmine.runtime.messages import message


class Related(Finding):
    """A handle on a bought-together table: a row for each item and partner."""

    _LAYOUT, _ORDER = RELATED, ("item", "rank")


def related(
    source: object,
    con: Connection = None,
    *,
    n: int = PARTNERS,
    order_by: str = "leverage",
    items: Items = None,
    exclude: Items = None,
    label: str | None = None,
    customer: str | None = None,
    across: str | None = None,
    same: str | None = None,
    substitutes: bool = False,
    significant: bool | None = None,
    min_support: float | None = None,
    min_count: int | None = None,
    min_customers: int | None = None,
    min_confidence: float = 0,
    min_lift: float | None = None,
    algorithm: str = "auto",
    into: Connection = None,
    name: str | None = None,
    replace: bool = False,
    max_results: int = MAX_RESULTS,
    memory_limit: str | int | None = None,
    progress: bool | None = None,
    **reading: Unpack[ReadingArguments],
) -> Related:
    """The best partners of every item: what is bought together with it.

    By default a partner is in more of the item's baskets than chance and their size explain.

    Args:
        source: A table's or view's name, a SELECT, a file or glob, a frame, or a list of baskets.
        con: The database to work in. By default, a private DuckDB in memory.
        n: How many partners for each item.
        order_by: What makes a partner good: "leverage", "lift", "confidence" or "count".
        items: Find only the partners of these.
        exclude: Items to leave out.
        label: The column with a readable name for each item.
        customer: Whose basket it is. A pair that is mostly one customer's is then left out.
        across: Partners share no value of this column, such as the category.
        same: Partners share a value of this column.
        substitutes: Give the items that are bought with it less than expected instead, the largest
            shortfall first. The thresholds are then on the expected count.
        significant: Give only the pairs that chance and the baskets' size do not explain. By
            default, unless `min_support`, `min_count` or `min_lift` is given.
        min_support: The least share of the baskets that a pair must be in.
        min_count: The least number of baskets that a pair must be in. By default, 2.
        min_customers: The least number of distinct customers of a pair. It needs `customer`.
        min_confidence: The least share of an item's baskets that hold the partner too.
        min_lift: The least lift. By default, it must be above 1.
        algorithm: "apriori", "fpgrowth" or "auto". The results are identical.
        name: Store the table as the view `<name>_related`. Without a name it is temporary.
        replace: Replace the table of that name.
        max_results: Refuse a run that needs more pairs.
        into: A DuckDB connection or file for the work, so that `con` is only read.
        memory_limit: Such as "2GB", for FP-Growth and for a DuckDB that sqlmine opens.
        progress: Show the steps on standard error. By default, on a terminal or in a notebook.
        **reading: How to read the source, as in `mine`: basket, item, layout, columns, separator,
            bins, header, encoding, sheet, fold_case, where and max_basket_size.
    """
    check_count("n", n)
    check_choice("order_by", order_by, ORDERS)
    check_choice("substitutes", substitutes, (True, False))
    check_choice("significant", significant, (True, False, None))
    if substitutes and (
        min_lift is not None or min_confidence or min_customers or order_by != ORDERS[0]
    ):
        raise UsageError(
            message(
                "`substitutes` go by their shortfall. Leave out `order_by`, `min_lift`, "
                "`min_confidence` and `min_customers`."
            )
        )
    if significant is None:
        significant = min_support is None and min_count is None and min_lift is None
    settings = Settings(
        min_support=min_support,
        min_count=LEAST_COUNT if min_count is None else min_count,
        min_customers=min_customers,
        min_confidence=min_confidence,
        min_lift=min_lift,
        max_size=1 if substitutes else 2,
        antecedent=items,
        exclude=exclude,
        algorithm=algorithm,
        max_results=max_results,
    )
    check_keywords(reading, ReadingArguments)
    how = Reading(**reading, label=label, customer=customer, across=across, same=same)
    check_customers(how, settings)
    with start_run(
        source,
        con,
        into=into,
        memory_limit=memory_limit,
        progress=progress,
        keeps=RELATED,
        name=name,
        replace=replace,
    ) as (work, stored):
        partners = find_partners(
            work, source, how, settings, Wanted(n, order_by, significant, substitutes)
        )
        if stored:
            stored.publish({"related": partners.table.name}, how.features, partners.has_items)
        kept = [] if stored else work.hand_over(partners.table)
        owner = Owner(work.engine, kept, [source, how.where])
    if significant and partners.has_items and not partners.table.rows:
        warnings.warn(partners.notes[0], SqlmineWarning, stacklevel=2)
    return Related(owner, stored or f"select * from {partners.table}", partners.notes)


def open_related(name: str, con: Connection) -> Related:
    """The bought-together table that was stored earlier.

    Args:
        name: The name that `related` was given.
        con: The database that holds it: a connection, a DuckDB file or a URL.
    """
    return Related._open(name, con)
