"""Tables with a column for each item or attribute: which of their columns are those."""

from functools import cached_property
from itertools import pairwise
from math import isqrt

from sqlmine.arguments.reading import Reading
from sqlmine.engines.base import Column
from sqlmine.sources.marks import quantity
from sqlmine.sources.source import Source
from sqlmine.sources.titles import names_basket, names_index, names_item, names_some_id
from sqlmine.sources.totals import is_total_label

_MANY_ROWS = 10  # so many quantities do not all differ by chance
_SPARSE = 0.4  # the least share of absent cells among one-hot quantities
_COLUMNS_TO_JUDGE = 50
_FEW_ATTRIBUTES = 3
_FEW_ROWS = 3
_FAR_LARGER = 10

Quantities = list[float | None]  # None for a cell that is neither yes, no nor a number


class Wide:
    """Judges by the first rows."""

    def __init__(self, source: Source, reading: Reading) -> None:
        self._source, self._reading = source, reading
        names = [*reading.basket_columns, *(reading.by or ()), *filter(None, [reading.customer])]
        named = list(map(source.column, names))
        self.keys = [*named, *source.inputs(named)]
        self._given = list(dict.fromkeys(map(source.column, reading.item_columns)))
        self._others = [column for column in source.columns if column not in self.keys]
        self._quantities_of: dict[Column, Quantities] = {}

    @cached_property
    def onehot_columns(self) -> list[Column]:
        """All but ids and a total."""
        if self._given:
            return self._given
        titles, index = self._source.titles, self._source.index_columns
        columns = [c for c in self._others if c not in index and not names_index(titles[c])]
        if len(columns) > 2 and self._is_total(columns[-1], columns[:-1]):
            columns.pop()
        unlike_flags = [c for c in columns if c.kind != "boolean" and not self._are_flags(c)]
        ids = [c for c in unlike_flags if self._is_id(c, unlike_flags)]
        return [column for column in columns if column not in ids]

    @cached_property
    def attribute_columns(self) -> list[Column]:
        return self._given or [c for c in self._others if not self._is_id_among_attributes(c)]

    @cached_property
    def is_onehot(self) -> bool:
        source = self._source
        names_items = any(names_item(source.titles[column]) for column in self._others)
        if (names_items and not self._given) or len(columns := self.onehot_columns) < 2:
            return False
        if all(column.kind == "boolean" for column in columns):
            return True
        if source.cells_are_text and all(quantity(source.titles[c]) in (0, 1) for c in columns):
            return False  # there is no header
        for column in columns:
            found = set(self._quantities(column))
            # Quantities count too, if some baskets lack the item.
            if None in found or not (found <= {0, 1} or 0 in found):
                return False
        cells = [cell for c in columns[:_COLUMNS_TO_JUDGE] for cell in self._quantities(c)]
        return bool(cells) and (set(cells) <= {0, 1} or cells.count(0) >= _SPARSE * len(cells))

    @property
    def may_be_onehot(self) -> bool:
        found = {cell for column in self.onehot_columns for cell in self._quantities(column)}
        return 0 in found and None not in found

    @cached_property
    def is_attributes(self) -> bool:
        """Every column has few values, so that none can be a basket's key, and most are words."""
        source, columns = self._source, self.attribute_columns
        if source.declares_attributes:
            return True
        titles = source.titles.values()
        if (
            len(columns) < _FEW_ATTRIBUTES
            or any(map(names_item, titles))
            or any(map(names_basket, titles))
        ):
            return False
        most = isqrt(len(source.sample(columns[0])))
        of_words = [column for column in columns if None in self._quantities(column)]
        return (
            most > 2 and len(of_words) > 1 and max(map(source.distinct_in_sample, columns)) <= most
        )

    def _quantities(self, column: Column) -> Quantities:
        if column not in self._quantities_of:
            cells = self._source.sample(column)
            if column.kind in ("list", "nested"):
                cells = [cell and str(cell) for cell in cells]
            by_cell = {cell: quantity(cell) for cell in set(cells)}
            self._quantities_of[column] = list(map(by_cell.__getitem__, cells))
        return self._quantities_of[column]

    def _are_flags(self, column: Column) -> bool:
        return set(self._quantities(column)) <= {0, 1}

    def _is_total(self, last: Column, others: list[Column]) -> bool:
        is_called_so = is_total_label(self._source.titles[last])
        if not is_called_so and (last.kind == "boolean" or self._are_flags(last)):
            return False
        parts = [c for c in others if self._are_flags(c) or not self._all_differ(c)] or others
        rows = list(zip(self._quantities(last), *map(self._quantities, parts), strict=True))
        totals = [(total or 0, list(filter(None, row))) for total, *row in rows]
        if is_called_so:
            return all(total >= min(row, default=0) for total, row in totals)  # a mean, too
        return len(rows) >= _FEW_ROWS and all(total == sum(row) for total, row in totals)

    def _is_id(self, column: Column, unlike_flags: list[Column]) -> bool:
        """Whether a column that does not hold flags holds no quantities either."""
        cells = self._quantities(column)
        if names_some_id(self._source.titles[column]) or _count_up(cells):
            return True
        if None in cells:
            return 2 * cells.count(None) > len(cells) and self._all_differ(column)
        if self._all_differ(column) and len(cells) >= _MANY_ROWS:
            return True
        if 0 in cells or len(set(cells)) == 1:
            return False
        # It is in every basket. That is an item only where the others have like quantities.
        others = [self._quantities(other) for other in unlike_flags if other != column]
        usual = [
            max(filter(None, some), default=0)
            for some in others
            if 0 in some and not _count_up(some)
        ]
        is_large = min(filter(None, cells)) > _FAR_LARGER * max(usual, default=1)
        numbers = list(filter(None, cells))
        return is_large or (not others and numbers == sorted(numbers))

    def _is_id_among_attributes(self, column: Column) -> bool:
        title = self._source.titles[column]
        return names_index(title) or (names_some_id(title) and self._all_differ(column))

    def _all_differ(self, column: Column) -> bool:
        return self._source.distinct_in_sample(column) == len(self._source.sample(column))


def _count_up(cells: Quantities) -> bool:
    steps = (after == (before or 0) + 1 for before, after in pairwise(cells))
    return len(cells) > _FEW_ROWS and all(steps)
