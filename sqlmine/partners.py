"""related(): what is bought together with each item."""

from typing import Self, Unpack

from sqlmine.engines.connections import Connection, connect
from sqlmine.results.handle import Handle
from sqlmine.results.owner import Owner
from sqlmine.results.stored import RELATED, Place
from sqlmine.running import Venue
from sqlmine.selection.constraints import side_codes
from sqlmine.selection.segments import open_search
from sqlmine.settings import MAX_RESULTS, Items, Settings, check_choice, check_count
from sqlmine.sources import read_lines
from sqlmine.sources.reading import Reading, ReadingArguments, check_keywords

ORDERS = ("leverage", "lift", "confidence", "count")


class Related(Handle):
    """A handle on a bought-together table, which it can also drop."""

    def __init__(self, owner: Owner, table: str, place: Place | None) -> None:
        name = place.view("related") if place else None
        super().__init__(owner, f"select * from {table}", name, order=["item", "rank"])
        self._place, self._close = place, owner.engine.close

    def drop(self) -> None:
        self._owner.drop(self._place)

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
    """The n best partners of every item, or of `items`. With `name`, kept as `<name>_related`.

    A pair needs `min_count` baskets and a lift above 1, or at least `min_lift` if that is given.
    """
    check_count("n", n)
    check_choice("order_by", order_by, ORDERS)
    settings = Settings.pick({**locals(), "antecedent": items, "max_size": 2})
    check_keywords(reading, ReadingArguments)
    how = Reading(**reading, label=label)
    with Venue.pick(locals()).opened(RELATED) as (work, place):
        engine = work.engine
        search = open_search(work, read_lines(work, source, how), settings)
        features = search.lines.reading.features
        found = search.itemsets()
        engine.release_snapshot()
        partners = engine.render(
            "related/partners",
            itemsets=found.table,
            dictionary=found.dictionary,
            min_count=found.min_count,
            baskets=search.census.baskets,
            codes=side_codes(work, found.dictionary, settings).antecedent,
            settings=settings,
            order_by=order_by,
            n=n,
            labelled=features.label,
        )
        if place:
            place.publish({"related": f"(\n{partners}\n)"}, features, bool(search.census.items))
            return Related(Owner(engine, [], [source, how.where]), place.table("related"), place)
        table = work.store_select("related", partners)
        return Related(Owner(engine, work.hand_over(table), [source, how.where]), table.name, None)


def open_related(name: str, con: Connection) -> Related:
    """The bought-together table that is stored under this name."""
    with connect(con, "open") as engine:
        place = Place.find(engine, name, RELATED)
    return Related(Owner(engine, []), place.table("related"), place)
