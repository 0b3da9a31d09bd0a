"""How many baskets would hold a rule if only their size mattered.

Large baskets hold everything, so plain lift mostly measures size. docs/questions.md defines the
expected count, and sql/analysis/expectation/macros.sql explains the strata that it is summed over.
"""

from typing import NamedTuple, Self

from sqlmine.baskets.holders import holders_of
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.sources.lines import Lines


class PlainLines(NamedTuple):
    """The fields of `Lines` that sizes need, for lines that may have no source behind them."""

    relation: str
    keys: list[str]
    segments: bool
    are_distinct: bool = False

    @classmethod
    def of(cls, lines: Lines) -> Self:
        return cls(lines.relation, lines.keys, bool(lines.segments), lines.are_distinct)


class BasketSizes:
    def __init__(self, work: Workspace, lines: PlainLines, dictionary: Table | str) -> None:
        work.progress.show("Measuring the baskets")
        self._work, self._lines, self._dictionary = work, lines, dictionary
        self._held = lines.relation
        if not lines.are_distinct:
            self._held = work.store("analysis/expectation/held", lines=lines).name
        self._sizes = work.store("analysis/expectation/sizes", lines=lines, held=self._held)
        # A row (segment, spread) where sizes vary more than independent items would make them.
        self.spreads = work.store(
            "analysis/expectation/spreads", lines=lines, held=self._held, sizes=self._sizes
        )

    def with_expected_counts(self, rules: Table | str, members: str) -> str:
        """The same rules with `expected_count`.

        They have a segment, their counts, and the ids of their antecedent, consequent and whole
        itemset. `members` has the (id, code) of all three.
        """
        return self.expected_from(rules, self.counts(members) if self.spreads.rows else None)

    def expected_from(self, rules: Table | str, counts: Table | None) -> str:
        """The same, for a caller who has the counts of those members already."""
        by_size = None
        if counts and self.spreads.rows:
            chances = self.chances(counts, rules)
            by_size = self._work.store(
                "analysis/expectation/by_size", rules=rules, counts=counts, chances=chances
            )
        return self._work.engine.subquery(
            "analysis/expectation/expected", rules=rules, by_size=by_size
        )

    def counts(self, members: str) -> Table:
        """A row (id, group_id, count) for each itemset and stratum."""
        work = self._work
        work.progress.show("Counting rules among baskets of like size")
        listed = work.store_copy("members", members)
        lines = work.store(
            "analysis/expectation/lines",
            lines=self._lines,
            held=self._held,
            baskets=self._sizes,
            dictionary=self._dictionary,
            members=listed,
        )
        return holders_of(work, listed, lines).counts_by_group(lines, self._sizes)

    def chances(self, counts: Table, rules: Table | str) -> Table:
        """A row (id, others, chance) for each consequent of the rules, and size of a basket."""
        return self._work.store(
            "analysis/expectation/chances",
            rules=rules,
            counts=counts,
            strata=self.strata,
            spreads=self.spreads,
        )

    @property
    def strata(self) -> str:
        return self._work.engine.subquery("analysis/expectation/strata", sizes=self._sizes)
