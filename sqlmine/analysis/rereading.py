"""Baskets, read as those of a result were, and put in the result's codes."""

import os
import warnings
from dataclasses import replace
from functools import cached_property
from typing import Any

from sqlmine.arguments.checks import check_keywords
from sqlmine.arguments.expressions import Columns
from sqlmine.arguments.features import Features
from sqlmine.arguments.reading import Reading, ReadingArguments
from sqlmine.arguments.settings import Settings
from sqlmine.baskets.census import measure_extent
from sqlmine.baskets.numbering import CountedBaskets, count_baskets
from sqlmine.engines.base import Column
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.errors import SqlmineError, SqlmineWarning, UsageError
from sqlmine.features.constraints import without_excluded
from sqlmine.features.labels import with_labels_as_ids
from sqlmine.features.lines import with_features
from sqlmine.features.segments import counted_segments
from sqlmine.results.columns import check_names
from sqlmine.results.contents import Contents
from sqlmine.runtime.masking import is_masked
from sqlmine.runtime.messages import message
from sqlmine.sources import read_lines
from sqlmine.sources.lines import stabilized

_LAYOUT_ARGUMENTS = ("layout", "basket", "item", "columns", "separator", "bins")
_NUMBERS = {"integer", "number"}


class OtherArguments(ReadingArguments, total=False):
    by: Columns
    levels: str | list[str] | None


class Reread:
    """Use `other` for new data, and `same` for the data that was mined."""

    is_new = False

    def __init__(
        self,
        work: Workspace,
        result: Contents,
        source: object,
        reading: Reading,
        may_add_segments: bool = False,
    ) -> None:
        self.work, self.result = work, result
        adds_segments = may_add_segments and reading.by and not result.features.by
        if adds_segments:
            check_names(Features(by=tuple(reading.by)))
        elif len(reading.by or ()) != len(result.features.by):
            raise UsageError(
                f"The rules are by {', '.join(result.features.by) or 'no segment'}, so the baskets "
                "need the same columns. Pass a table or a frame that has them."
            )
        if any(is_masked(expression.sql) for expression in reading.expressions):
            raise _secret_in("A named expression")
        self.lines = stabilized(work, with_features(work, read_lines(work, source, reading)))
        self.own_segments = self.lines.segments if adds_segments else None
        if adds_segments:  # they only tell baskets apart: an item has one code in all of them
            self.lines = replace(self.lines, segments=None)

    @classmethod
    def other(
        cls,
        work: Workspace,
        result: Contents,
        source: object,
        given: OtherArguments,
        with_target: bool = True,
        may_add_segments: bool = False,
    ) -> Reread:
        """Other data, by default in columns of the same names."""
        check_keywords(given, OtherArguments)
        mined = Reading.from_summary(result.summary)
        names = ["fold_case", "max_basket_size", "ranges"]
        if has_columns(source):
            names += ["by", "levels"]
            if mined.layout != "lines" and given.get("layout") in (None, mined.layout):
                names += _LAYOUT_ARGUMENTS
        recorded = {name: getattr(mined, name) for name in names}
        if "separator" in recorded:  # that of the mined file's cells need not be this file's
            recorded["separator"] = result.summary["separator"]
        if with_target:
            recorded["target"] = mined.target
        elif mined.target and recorded.get("columns"):
            recorded["columns"] = [name for name in mined.item_columns if name != mined.target]
        other = cls(work, result, source, Reading(**{**recorded, **given}), may_add_segments)
        other.is_new = True
        if mined.label and other.lines.reading.item != mined.item:
            other.lines = with_labels_as_ids(work, other.lines, result.parts.items)
        return other

    @classmethod
    def same(
        cls, work: Workspace, result: Contents, source: object, with_customer: bool = False
    ) -> Reread:
        """The baskets that were mined."""
        mined = result.summary
        out_of_reach = mined["reread_remote"] and not work.engine.origin
        if source is None and (out_of_reach or not mined["reread_from"]):
            raise UsageError(
                message(
                    "Baskets are not stored, and these came from {source}{elsewhere}. "
                    "Pass it as `source`.",
                    source=mined["source"],
                    elsewhere=", in another database" if out_of_reach else "",
                )
            )
        if is_masked(mined["where"]):
            raise _secret_in("The condition")
        if source is None and is_masked(mined["reread_from"]):
            raise UsageError(
                message("The SELECT holds a secret, which was not stored. Pass it as `source`.")
            )
        reading = replace(Reading.from_summary(mined), label=None, values=None, across=None)
        reading = reading if with_customer else replace(reading, customer=None)
        same = cls(work, result, mined["reread_from"] if source is None else source, reading)
        now, then = same.baskets.census.baskets, result.baskets
        moved = same.segments and f"(select * from {same.segments} where baskets <> mined)"
        if now != then or (moved and work.engine.count(moved)):
            change = (
                f"{now:,} baskets, not {then:,}" if now != then else "baskets in other segments"
            )
            raise SqlmineError(
                f"The source has changed since it was mined: it has {change}. Mine again, or "
                "pass the data as it was as source."
            )
        return same

    @cached_property
    def baskets(self) -> CountedBaskets:
        extent = measure_extent(self.work, self.lines)._replace(keys=None)
        return count_baskets(self.work, self.lines, extent)

    @cached_property
    def segments(self) -> Table | None:
        """A row for each of the result's segments, with what it is in these baskets."""
        if not self.result.features.by:
            return None
        work, run, by = self.work, self.result.parts.run, self.result.features.by_columns
        counted = counted_segments(work, self.baskets)
        both = (
            work.engine.columns(f"select {', '.join(by)} from {t} as t") for t in (run, counted)
        )
        ways = dict(zip(by, map(_matching, *both, strict=True), strict=True))
        return work.store("analysis/rereading/segments", run=run, counted=counted, by=ways)

    def codes(self, items: str | None = None) -> Table:
        """The codes of these items whatever the segment; by default, those of the result."""
        stored = self.result.parts.items
        [item] = self.work.engine.columns(f"select item from {stored} as items")
        folded = self.lines.reading.fold_case and item.kind in ("text", "enum")
        codes = self.work.store(
            "analysis/rereading/codes",
            item_rows=self.baskets.item_rows,
            items=items or stored,
            segments=None if items else self.segments,
            how="folded" if folded else _matching(item, self.lines.item),
            is_attributes=self.is_new and self.lines.reading.layout == "attributes",
            is_segmented=bool(self.lines.segments),
        )
        if self.baskets.item_rows.rows and not codes.rows:
            warnings.warn(
                f"No item of {self.lines.description} is a frequent one of this result"
                f"{' in the same segment' if self.result.features.by else ''}.",
                SqlmineWarning,
                stacklevel=4,
            )
        return codes

    def leave_out(self, items: list[str] | None) -> None:
        """Before any basket is counted."""
        self.lines = without_excluded(self.work, self.lines, Settings(exclude=items))

    def named(self, keys: Table | None) -> tuple[str, dict[str, str]]:
        """A table of keys with its segments' values, and the names to show those columns under."""
        features, basket = self.result.features, self.lines.reading.basket_columns
        own = [key for key in self.lines.keys if key != "segment"]
        titles = [f"basket_{name}" for name in basket] if basket[1:] else ["basket"]
        names = dict(zip([*features.by_columns, *own], [*features.by, *titles], strict=True))
        relation = self.work.engine.subquery(
            "analysis/rereading/keys", keys=keys, segments=self.lines.segments, features=features
        )
        return relation, names


def _secret_in(what: str) -> SqlmineError:
    return SqlmineError(
        f"{what} of this result holds a secret, which was not stored. Mine again, with it in a "
        "SELECT as the source."
    )


def has_columns(source: Any) -> bool:
    # The class is asked, as a lazy frame would work to answer.
    return isinstance(source, str | os.PathLike) or any(
        hasattr(type(source), name) for name in ("columns", "schema")
    )


def _matching(ours: Column, theirs: Column) -> str:
    if ours.kind == theirs.kind == "text":
        return "plain"
    same = ours.type == theirs.type or {ours.kind, theirs.kind} <= _NUMBERS
    return "plain" if same else "text"
