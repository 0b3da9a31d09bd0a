"""What a run has found so far: its itemsets, and which of them and of their rules it keeps."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlmine.arguments.features import Features
from sqlmine.engines.base import Row
from sqlmine.engines.quoting import Number
from sqlmine.engines.workspace import Table
from sqlmine.rules.index import Index


class Itemsets(NamedTuple):
    """A miner's itemsets, with what their codes mean."""

    table: Table  # codes, count; complete from min_count up
    min_count: int
    dictionary: Table  # code, item, and the features' columns
    kind: str = "frequent"  # of another kind, the table holds just those itemsets
    segments: Table | None = None  # with these, each has its own min_count, and this is the lowest
    features: Features = Features()
    apart_from: int | None = None  # if set, a consequent is one code from this one up


class SideCodes(NamedTuple):
    """The codes of the items that a rule's sides are asked to hold."""

    antecedent: list[int] | None = None
    consequent: list[int] | None = None


@dataclass(frozen=True)
class Selection:
    found: Itemsets
    baskets: Number
    itemsets: str  # codes, count, kept
    is_unfiltered: bool  # whether that is the found table, with every row kept
    # From this count up, other rules can be derived: every itemset and its subsets are there.
    complete_from: int | None
    tables: list[Table]  # what the relations read
    index: Index | None = None
    rules: str | None = None
    widest: int = 0  # the most items in a consequent
    # Whether the rules with one consequent have it already, as `known_simpler_confidence`.
    has_simpler_confidence: bool = False
    sums: Table | None = None  # id, and Features.itemset_sum_columns
    customers: Table | None = None  # id, and Features.customer_columns
    last: Row | None = None  # with top_k: how many were chosen, and how the last one stands
    notes: list[str] = field(default_factory=list)
    # The segments in which only the small itemsets of the last count were mined; [1] without by.
    cut_short: Sequence[int] = ()

    @property
    def rows(self) -> int:
        """In all its tables, as a measure of the result's size."""
        return sum(table.rows for table in self.tables)
