"""The arguments that say how to read a source."""

import codecs
import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self, TypedDict

from sqlmine.arguments.checks import check_choice, check_count
from sqlmine.arguments.expressions import Expression, sql_by_name, with_expressions
from sqlmine.arguments.features import Features, numbered
from sqlmine.arguments.ranges import Ranges, ranges_as_text, ranges_from_text
from sqlmine.errors import UsageError, wrong_value
from sqlmine.runtime.masking import masked
from sqlmine.runtime.messages import message

LAYOUTS = ("long", "list", "lines", "onehot", "attributes")
BINS = 4
FIRST_CELL = "column1"  # of a file without a header
_LISTS = ("by", "values", "levels")
_TEXTS = ("item", "where", "separator", "encoding", "label", "across", "same", "customer", "target")
_WITH_EXPRESSIONS = ("by", "values")

Names = Any  # a column's name, or several; in a Reading, a list or None


class ReadingArguments(TypedDict, total=False):
    """The fields of Reading, for functions that take them as keywords."""

    basket: str | list[str] | None
    item: str | None
    layout: str | None
    columns: list[str] | None
    separator: str | None
    bins: int
    header: bool | int | None
    encoding: str | None
    sheet: str | int | None
    fold_case: bool
    where: str | None
    max_basket_size: int | None


@dataclass(frozen=True)
class Reading:
    basket: str | list[str] | None = None
    item: str | None = None
    layout: str | None = None
    columns: str | list[str] | None = None
    separator: str | None = None
    bins: int = BINS
    header: bool | int | None = None
    encoding: str | None = None
    sheet: str | int | None = None
    fold_case: bool = False
    where: str | None = None
    max_basket_size: int | None = None
    by: Names = None
    label: str | None = None
    values: Names = None
    levels: Names = None
    across: str | None = None
    same: str | None = None
    customer: str | None = None
    target: str | None = None
    ranges: Ranges | None = None  # by default, they come from the source's own numbers
    # For `after` and `sequences`. The time then travels as `by` does, so that it can be an
    # expression, and the customer as `basket`. sources/times.py makes them the keys of an event.
    of_events: bool = False

    def __post_init__(self) -> None:
        if self.layout is not None:
            check_choice("layout", self.layout, LAYOUTS)
        if not (self.header is None or (isinstance(self.header, int) and self.header >= 0)):
            raise wrong_value("header", "True, False or a number of lines to skip", self.header)
        check_choice("fold_case", self.fold_case, (True, False))
        check_count("bins", self.bins)
        if self.max_basket_size is not None:
            check_count("max_basket_size", self.max_basket_size)
        for name in _TEXTS:
            value = getattr(self, name)
            if not isinstance(value, str | None) or (value == "" and name != "where"):
                raise UsageError(f"{name} is a single text, and not empty; got {value!r}.")
        for name in _WITH_EXPRESSIONS:
            object.__setattr__(self, name, list(with_expressions(name, getattr(self, name))))
        for name in ("basket", "columns", *_LISTS):
            if not all(isinstance(part, str) for part in _listed(getattr(self, name))):
                value = getattr(self, name)
                raise UsageError(f"{name} is a column's name or a list of names; got {value!r}.")
        for name in _LISTS:
            object.__setattr__(self, name, _listed(getattr(self, name)) or None)
        self._check_encoding()
        self._check_layout()

    @property
    def basket_columns(self) -> list[str]:
        return [] if self.keeps_first_cell else _listed(self.basket)

    @property
    def keeps_first_cell(self) -> bool:
        """Whether the caller said that no cell of a basket line is its id."""
        return self.layout == "lines" and self.basket in ("", [""], ("",))

    @property
    def skipped_lines(self) -> int | None:
        return None if isinstance(self.header, bool) else self.header

    @property
    def item_columns(self) -> list[str]:
        return _listed(self.columns)

    @property
    def named_columns(self) -> list[str]:
        """Those that the source itself must have."""
        names = [*self.basket_columns, *_listed(self.item), *self.item_columns, *self.other_columns]
        return [name for name in names if not isinstance(name, Expression)]

    @property
    def expressions(self) -> list[Expression]:
        return [name for name in self.other_columns if isinstance(name, Expression)]

    @property
    def features(self) -> Features:
        by, sums = tuple(self.by or ()), tuple(self.values or ())
        return Features(by, self.label, sums, self.across, self.customer, self.same)

    @property
    def level_columns(self) -> list[str]:
        """What the levels are called among the lines."""
        return numbered("level", len(self.levels or ()))

    @property
    def detail_columns(self) -> list[str]:
        """Those that describe a line."""
        return [
            name
            for given in (self.label, self.values, self.levels, self.across, self.same)
            for name in _listed(given)
        ]

    @property
    def other_columns(self) -> list[str]:
        return [*_listed(self.by), *_listed(self.customer), *self.detail_columns]

    def as_summary(self) -> dict[str, Any]:
        expressions = {
            argument: {name: masked(sql) for name, sql in found.items()}
            for argument in _WITH_EXPRESSIONS
            if (found := sql_by_name(getattr(self, argument)))
        }
        return {field.name: getattr(self, field.name) for field in fields(self)} | {
            "basket": [""] if self.keeps_first_cell else self.basket_columns or None,
            "columns": self.item_columns or None,
            "header": self.header if self.skipped_lines is None else True,
            "skipped_lines": self.skipped_lines,
            "expressions": json.dumps(expressions, ensure_ascii=False) if expressions else None,
            "ranges": ranges_as_text(self.ranges),
        }

    @classmethod
    def from_summary(cls, summary: Mapping[str, Any]) -> Self:
        """The reading that gives the same baskets again."""
        expressions, skipped = json.loads(summary["expressions"] or "{}"), summary["skipped_lines"]
        as_given = {
            "header": summary["header"] if skipped is None else skipped,
            "separator": summary["separator"] or summary["reread_separator"],
            "ranges": ranges_from_text(summary["ranges"]),
        }
        for argument, sql in expressions.items():
            as_given[argument] = [{n: sql[n]} if n in sql else n for n in summary[argument]]
        stored = {field.name: summary[field.name] for field in fields(cls) if field.name in summary}
        return cls(**stored | as_given)

    def _check_encoding(self) -> None:
        try:
            "".encode(codecs.lookup(self.encoding or "utf-8").name)
        except LookupError:
            raise UsageError(
                f'encoding is a name such as "utf-8", "cp1252" or "gbk"; got {self.encoding!r}.'
            ) from None

    def _check_layout(self) -> None:
        if self.item_columns and (self.item or self.layout in ("long", "lines")):
            raise UsageError(
                message(
                    '`columns` goes with `layout="list"`, "onehot" or "attributes", and no item.'
                )
            )
        if self.item and self.layout in ("lines", "onehot", "attributes"):
            raise UsageError(
                message('`layout="{name}"` has no item column. Leave `item` out.', name=self.layout)
            )
        if self.target and (self.item or self.layout not in (None, "attributes", "lines")):
            raise UsageError(
                message(
                    '`target` is a column of `layout="attributes"`. To ask what leads to an item, '
                    "pass `consequent`."
                )
            )
        names_a_column = self.basket_columns not in ([], [FIRST_CELL]) or self.by or self.customer
        if self.layout == "lines" and names_a_column:
            raise UsageError(
                message(
                    'With `layout="lines"` there are no columns. Leave `by`, `customer` and '
                    '`basket` out, or pass `basket="column1"` if each line starts with its id.'
                )
            )
        if self.detail_columns and self.layout not in (None, "long"):
            raise UsageError(
                message(
                    "`label`, `values`, `levels` and `across` need a row for each basket and item, "
                    'and this source has `layout="{layout}"`.',
                    layout=self.layout,
                )
            )


def _listed(names: Any) -> list[str]:
    if names is None:
        return []
    return list(names) if hasattr(names, "__iter__") and not isinstance(names, str) else [names]
