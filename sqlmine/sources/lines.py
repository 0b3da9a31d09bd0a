"""A source as the rest of sqlmine sees it."""

from dataclasses import dataclass, replace

from sqlmine.engines.base import Column
from sqlmine.sources.reading import Reading
from sqlmine.workspace import Workspace


@dataclass(frozen=True)
class Lines:
    """A relation of key_1, key_2, ... and item. An empty basket has a line with no item."""

    relation: str
    keys: list[str]
    integer_key: bool
    item: Column
    description: str
    reading: Reading  # with what was inferred filled in
    notes: list[str]
    stable: bool  # whether it stays the same while others write to the database
    rows_too_large: int = 0  # rows of the source that max_basket_size left out

    @property
    def row_per_basket(self) -> bool:
        return not self.reading.basket_columns


def stabilized(work: Workspace, lines: Lines) -> Lines:
    """The same lines, copied if others could change them."""
    if lines.stable:
        return lines
    copy = work.store_select("lines", f"select * from {lines.relation} as lines")
    return replace(lines, relation=copy.name, stable=True)
