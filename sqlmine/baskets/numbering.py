"""Gives each basket a number, and counts the lines of each item."""

from dataclasses import dataclass

from sqlmine.baskets.census import Census, Extent
from sqlmine.engines.workspace import Steps, Table, Workspace
from sqlmine.sources.lines import Lines
from sqlmine.sources.marks import MISSING

_MOST_NUMBERS_PER_BASKET = 2  # keys with more gaps than that are numbered anew


@dataclass(frozen=True)
class Baskets:
    """A source's baskets, before any threshold."""

    lines: Lines
    relation: str  # basket (a number), item; an item may repeat in a basket
    item_rows: Table  # item, lines
    keys: Table | None  # the basket's keys and number, where that is not its key
    owners: Table | None  # with `customer`: basket, customer, group_id

    def pairs(self, work: Steps, dictionary: Table | str, number: str) -> str:
        """A relation of basket, and of the dictionary's column `number`: code or rank."""
        return work.engine.subquery(
            "baskets/pairs",
            baskets=self.relation,
            dictionary=dictionary,
            number=number,
            segmented=bool(self.lines.segments),
        )

    def coded(self, work: Steps, dictionary: Table | str) -> Table:
        """A table of basket and code."""
        return work.store_copy("coded", self.pairs(work, dictionary, "code"))


@dataclass(frozen=True)
class CountedBaskets(Baskets):
    census: Census
    span: int  # basket numbers are below this


def number_baskets(work: Steps, lines: Lines) -> Baskets:
    return _numbered(work, lines, work.store("baskets/item_rows", lines=lines), _keys(work, lines))


def count_baskets(work: Workspace, lines: Lines, extent: Extent) -> CountedBaskets:
    """The numbered baskets, with what Python needs to know of them."""
    work.progress.show("Counting baskets and items", f"{extent.rows:,} rows")
    keys = None if extent.keys else _keys(work, lines)
    item_rows, census = _take_census(work, lines, keys, extent.rows)
    if len(extent.keys or ()) > _MOST_NUMBERS_PER_BASKET * census.baskets:
        keys = _keys(work, lines)
    baskets = _numbered(work, lines, item_rows, keys, extent)
    span = keys.rows if keys else len(extent.keys or ())
    return CountedBaskets(lines, baskets.relation, item_rows, keys, baskets.owners, census, span)


def _keys(work: Steps, lines: Lines) -> Table:
    return work.store("baskets/keys", lines=lines, numbered=True)


def _numbered(
    work: Steps, lines: Lines, item_rows: Table, keys: Table | None, extent: Extent | None = None
) -> Baskets:
    """Without a table of `keys`, those in the extent serve as the numbers, which saves a join."""
    relation = work.engine.subquery("baskets/numbered", lines=lines, keys=keys, extent=extent)
    owners = None
    if "customer" in lines.details:
        assert work.live, "a script has no customers"
        [customer] = work.live.engine.columns(f"select customer from {lines.relation} as lines")
        owners = work.store(
            "baskets/owners",
            lines=relation,
            are_integers=customer.kind == "integer",
            missing=("", *MISSING),
        )
    return Baskets(lines, relation, item_rows, keys, owners)


def _take_census(
    work: Workspace, lines: Lines, keys: Table | None, rows: int
) -> tuple[Table, Census]:
    """The table has the lines of each item."""
    sql, is_text = work.engine, lines.item.kind in ("text", "enum")
    by_basket = keys or sql.subquery("baskets/keys", lines=lines, numbered=False)
    item_rows, found = work.store_and_aggregate(
        "item_rows",
        sql.render("baskets/item_rows", lines=lines),
        sql.render("baskets/census", lines=lines, is_text=is_text, keys=by_basket),
    )
    variants = []
    if is_text and found["items_in_any_case"] != found["items"]:
        totals = f"(select item, sum(lines) as lines from {item_rows} group by item)"
        variants = work.rows("baskets/case_variants", item_rows=totals)
    return item_rows, Census(rows, dict(found["sizes"] or ()), found["items"], variants)
