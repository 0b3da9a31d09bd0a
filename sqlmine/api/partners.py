"""related(): what is bought together with each item."""

from typing import Self, Unpack

from sqlmine.api.handle import Handle
from sqlmine.arguments.checks import check_choice, check_count, check_keywords
from sqlmine.arguments.reading import Reading, ReadingArguments
from sqlmine.arguments.settings import MAX_RESULTS, Items, Settings
from sqlmine.engines.connections import Connection, connect
from sqlmine.features.constraints import side_codes
from sqlmine.pipeline.mining import read_and_count
from sqlmine.pipeline.starting import start_run
from sqlmine.results.owner import Owner
from sqlmine.results.storage import RELATED, StoredResult

ORDERS = ("leverage", "lift", "confidence", "count")


class Related(Handle):
    """A handle on a bought-together table, which it can also drop."""

    def __init__(self, owner: Owner, table: str, stored: StoredResult | None) -> None:
        name = stored.view("related") if stored else None
        super().__init__(owner, f"select * from {table}", name, order=["item", "rank"])
        self._stored_as, self._close = stored, owner.engine.close

    def drop(self) -> None:
        """Remove the table, and its view if it is stored."""
        self._owner.drop(self._stored_as)

    def close(self) -> None:
        """Close the connection if sqlmine opened it."""
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def related(
    source: object,
    con: Connection = None,
    *,
    n: int = 5,
    order_by: str = "leverage",
    items: Items = None,
    exclude: Items = None,
    label: str | None = None,
    min_support: float | None = None,
    min_count: int = 2,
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

    Args:
        source: A table's or view's name, a SELECT, a file or glob, a frame, or a list of baskets.
        con: The database to work in. By default, a private DuckDB in memory.
        n: How many partners for each item.
        order_by: What makes a partner good: "leverage", "lift", "confidence" or "count".
        items: Find only the partners of these.
        exclude: Items to leave out.
        label: The column with a readable name for each item.
        min_support: The least share of the baskets that a pair must be in.
        min_count: The least number of baskets that a pair must be in.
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
    settings = Settings(
        min_support=min_support,
        min_count=min_count,
        min_confidence=min_confidence,
        min_lift=min_lift,
        max_size=2,
        antecedent=items,
        exclude=exclude,
        algorithm=algorithm,
        max_results=max_results,
    )
    check_keywords(reading, ReadingArguments)
    how = Reading(**reading, label=label)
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
        with read_and_count(work, source, how, settings) as search:
            pairs = search.frequent_itemsets()
        partners = work.engine.render(
            "pipeline/partners",
            itemsets=pairs.table,
            dictionary=pairs.dictionary,
            min_count=pairs.min_count,
            baskets=search.census.baskets,
            codes=side_codes(work, pairs.dictionary, settings).antecedent,
            settings=settings,
            order_by=order_by,
            n=n,
            labelled=pairs.features.label,
        )
        inputs = [source, how.where]
        if stored:
            has_items = bool(search.census.items)
            stored.publish({"related": f"(\n{partners}\n)"}, pairs.features, has_items)
            return Related(Owner(work.engine, [], inputs), stored.table("related"), stored)
        table = work.store_select("related", partners)
        return Related(Owner(work.engine, work.hand_over(table), inputs), table.name, None)


def open_related(name: str, con: Connection) -> Related:
    """The bought-together table that was stored earlier.

    Args:
        name: The name that `related` was given.
        con: The database that holds it: a connection, a DuckDB file or a URL.
    """
    with connect(con, "open") as engine:
        stored = StoredResult.find(engine, name, RELATED)
    return Related(Owner(engine, []), stored.table("related"), stored)
