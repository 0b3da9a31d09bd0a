"""What mine() returns."""

from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property, partial
from typing import Any, Self, TypedDict, Unpack

import pyarrow as pa

from sqlmine.engines.base import Row
from sqlmine.engines.connections import Connection, connect
from sqlmine.errors import SqlmineError
from sqlmine.results.handle import Handle, Owner
from sqlmine.results.lent import lent_itemsets
from sqlmine.results.stored import PARTS, Place, stored_names
from sqlmine.results.summary import COLUMNS, FORMAT_VERSION, now
from sqlmine.rules import find_rules
from sqlmine.settings import Settings
from sqlmine.workspace import Table, Workspace


class RuleSettings(TypedDict, total=False):
    min_support: float | None
    min_count: int | None
    min_confidence: float
    min_lift: float | None
    max_size: int | None
    max_antecedent: int | None
    max_consequent: int | None
    max_results: int


class Result:
    """Itemsets and rules in a database: under a name, or for the life of the connection."""

    def __init__(
        self,
        owner: Owner,
        parts: dict[str, str],
        place: Place | None,
        itemsets_shortcut: Callable[[], pa.Table] | None = None,
    ) -> None:
        self._owner, self._parts, self._place = owner, parts, place
        self._itemsets_shortcut = itemsets_shortcut
        self._engine = owner.engine

    @property
    def con(self) -> Any:
        """The connection on which the handles' names can be queried."""
        return self._engine.con

    @property
    def name(self) -> str | None:
        return self._place.prefix if self._place else None

    @cached_property
    def itemsets(self) -> Handle:
        return self._handle("itemsets", self._itemsets_shortcut)

    @cached_property
    def rules(self) -> Handle:
        return self._handle("rules")

    @cached_property
    def summary(self) -> Handle:
        return self._handle("summary")

    def derive_rules(
        self,
        *,
        name: str | None = None,
        replace: bool = False,
        progress: bool | None = None,
        **changes: Unpack[RuleSettings],
    ) -> "Result":
        """A new result from the same itemsets. Settings that are not given stay as they were."""
        engine = self._owner.engine
        engine.require_idle()
        summary = _changed_summary(self._summary_row(), changes)
        place = None if name is None else Place.claim(engine, name, replace)
        with Workspace(engine, progress) as work:
            # Copies, so that the new result outlives a drop or a replace of this one.
            dictionary = work.store_select("dictionary", f"select * from {self._parts['items']}")
            itemsets = work.store("results/subset", itemsets=self._parts["itemsets"], **summary)
            return finish(work, itemsets, dictionary, summary, place)

    def drop(self) -> None:
        """Remove the result's views and tables, and nothing else."""
        self._engine.require_idle()
        if self._place and not self._owner.dropped:
            self._place.drop()
        self._owner.drop()
        self._itemsets_shortcut = None

    def close(self) -> None:
        """Close the connection if sqlmine opened it, which frees a database file for others."""
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        if self._owner.dropped:
            return "<sqlmine.Result: dropped>"
        return f"<sqlmine.Result: {self.describe()}>"

    def describe(self) -> str:
        """The summary in a few lines of text."""
        row = self._summary_row()
        found = f"{len(self.itemsets):,} itemsets in at least {row['min_count']:,} baskets"
        if row["rules"]:
            found += f", {len(self.rules):,} rules at confidence {row['min_confidence']:g}"
        read = f"{row['baskets']:,} baskets and {row['distinct_items']:,} items in {row['source']}"
        return "\n".join([read, f"{found} ({row['algorithm']})", *row["notes"]])

    def _summary_row(self) -> Row:
        return self._owner.engine.rows(self._engine.render("results/summary", **self._parts))[0]

    def _handle(self, view: str, shortcut: Callable[[], pa.Table] | None = None) -> Handle:
        select = self._engine.render(f"results/{view}", **self._parts)
        name = self._place.view(view) if self._place else None
        return Handle(self._owner, select, name, shortcut)


def finish(
    work: Workspace, itemsets: Table, dictionary: Table, summary: Row, place: Place | None
) -> Result:
    """Add the rules to mined itemsets, and publish them or keep them as they are."""
    engine, settings, baskets = work.engine, Settings.pick(summary), summary["baskets"]
    decoded = engine.subquery(
        "results/decoded", itemsets=itemsets, dictionary=dictionary, baskets=baskets
    )
    rules, rule_tables = (
        find_rules(work, itemsets, dictionary, baskets, settings)
        if settings.rules
        else (engine.subquery("rules/none", itemsets=decoded), [])
    )
    parts = {
        "items": f"(select code, item from {dictionary})",
        "itemsets": decoded,
        "rules": rules,
        "run": engine.subquery("results/run", summary=summary, columns=COLUMNS),
    }
    if place:
        work.progress.show("Storing the result")
        place.publish(parts)
        return _stored(place)
    shortcut = None
    if itemsets.arrow is not None:
        shortcut = partial(lent_itemsets, engine, itemsets.arrow, dictionary, baskets)
    owner = Owner(engine, work.hand_over(dictionary, itemsets, *rule_tables))
    return Result(owner, parts, None, shortcut)


def open(name: str, con: Connection) -> Result:
    """The result that is stored under this name."""
    with connect(con, "read") as engine:
        result = _stored(Place.find(engine, name))
        version = result._summary_row()["format_version"]
        if version > FORMAT_VERSION:
            raise SqlmineError(
                f'The result "{name}" is in format {version}, and this sqlmine reads up to '
                f"format {FORMAT_VERSION}. Upgrade sqlmine."
            )
    return result


def list_results(con: Connection, schema: str | None = None) -> list[str]:
    """The names of the results that are stored in a schema, by default the current one."""
    with connect(con, "read") as engine:
        names = stored_names(engine, engine.schema([schema] if schema else []))
    engine.close()
    return names


def _stored(place: Place) -> Result:
    return Result(Owner(place.engine, []), {part: place.table(part) for part in PARTS}, place)


def _changed_summary(stored: Row, changes: RuleSettings) -> Row:
    """The summary at other settings, if the stored itemsets are enough for them."""
    if unknown := set(changes) - set(RuleSettings.__annotations__):
        raise TypeError(f"derive_rules() got an unexpected keyword argument {min(unknown)!r}")
    thresholds = {"min_support", "min_count"}
    cleared = dict.fromkeys(thresholds) if thresholds & set(changes) else {}
    settings = Settings.pick({**stored, **cleared, **changes, "rules": True})
    min_count = settings.threshold(stored["baskets"])
    if min_count < stored["min_count"]:
        raise SqlmineError(
            f"That needs itemsets in {min_count:,} baskets, and only those in at least "
            f"{stored['min_count']:,} are stored. Mine again at the lower threshold."
        )
    if stored["max_size"] and (settings.max_size or stored["max_size"] + 1) > stored["max_size"]:
        raise SqlmineError(
            f"That needs itemsets of more than {stored['max_size']} items, which are not stored. "
            "Mine again with a larger max_size."
        )
    return {**stored, **asdict(settings), "min_count": min_count, "created_at": now()}
