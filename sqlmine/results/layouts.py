"""The tables and views that a stored result consists of. docs/storage.md describes the format."""

from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import NamedTuple

from sqlmine.arguments.features import Features
from sqlmine.engines.base import PartsView, Publication
from sqlmine.engines.dialect import Dialect
from sqlmine.results.summary import SHOWN

_VIEW_TEMPLATES = {
    "itemsets": "results/views/itemsets",
    "rules": "results/views/rules",
    "measures": "results/views/measures",
    "summary": "results/views/summary",
    "highlights": "results/views/highlights",
    "related": "results/views/related",
    "after": "results/views/after",
    "after_best": "results/views/after_best",
    "sequences": "results/views/sequences",
}


class Layout(NamedTuple):
    """The tables and views that one name stands for."""

    parts: tuple[str, ...]  # the tables
    views: tuple[str, ...]
    is_filled: str  # a condition on the last table or view: some source with items went into it
    indexed: tuple[tuple[str, str], ...] = ()  # a table, and the column that finds its rows
    uncompressed: tuple[tuple[str, str], ...] = ()  # a table, and its column of long text
    may_have_parts_view: bool = False

    def parts_view(self, sql: Dialect, prefix: str) -> str | None:
        """The name of the one view that stands for all the tables, where there is one."""
        has_one = self.may_have_parts_view and sql.macros.stores_parts_in_one_view
        return table_name(prefix, "parts") if has_one else None

    def marks(self, sql: Dialect, prefix: str) -> list[str]:
        """A name is stored if it has one of these objects."""
        last_table = table_name(prefix, self.parts[-1])
        return [last_table, *filter(None, [self.parts_view(sql, prefix)])]

    def names(self, sql: Dialect, prefix: str) -> list[str]:
        """The views, and then what they read."""
        views = [view_name(prefix, view) for view in self.views]
        tables = [table_name(prefix, part) for part in self.parts[:-1]]
        return views + tables + self.marks(sql, prefix)

    def definitions(
        self,
        sql: Dialect,
        qualifiers: Sequence[str],
        prefix: str,
        parts: Mapping[str, str],
        features: Features,
        rows: int | None = None,
    ) -> Publication:
        names = {part: table_name(prefix, part) for part in parts}
        tables = {part: sql.name_in_view(qualifiers, names[part]) for part in parts}
        parts_view = None
        if name := self.parts_view(sql, prefix):
            parts_view = PartsView(name, names, rows)
            tables = {part: one_part(sql.name_in_view(qualifiers, name), part) for part in parts}
        return Publication(
            {names[part]: f"select * from {parts[part]} as part" for part in parts},
            {
                view_name(prefix, view): view_select(sql, view, tables, features)
                for view in self.views
            },
            {names[part]: column for part, column in self.indexed},
            {names[part]: column for part, column in self.uncompressed},
            parts_view,
        )


def one_part(parts_view: str, part: str) -> str:
    return f"(select {part}.* from {parts_view} where part = '{part}')"


def view_select(
    sql: Dialect,
    view: str,
    tables: Mapping[str, str],
    features: Features,
    with_improvement: bool = True,
) -> str:
    return sql.render(
        _VIEW_TEMPLATES[view],
        tables=SimpleNamespace(**tables),
        features=features,
        summary_columns=SHOWN,
        with_improvement=with_improvement,
    )


def table_name(prefix: str, part: str) -> str:
    return f"{prefix}_{part}_sqlmine"


def view_name(prefix: str, view: str) -> str:
    return f"{prefix}_{view}"


SCRIPTED = Layout(
    parts=("items", "itemsets", "rules", "run"),
    views=("itemsets", "rules", "measures", "summary"),
    is_filled="distinct_items > 0",
    uncompressed=(("rules", "rule"),),
    may_have_parts_view=True,
)
RESULT = SCRIPTED._replace(parts=("picks", *SCRIPTED.parts), views=(*SCRIPTED.views, "highlights"))
RELATED = Layout(("related",), ("related",), is_filled="true", indexed=(("related", "item"),))
AFTER = Layout(("after_best", "after"), ("after", "after_best"), is_filled="true")
SEQUENCES = Layout(("sequences",), ("sequences",), is_filled="true")
