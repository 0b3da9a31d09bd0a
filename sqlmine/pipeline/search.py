"""The steps from lines to itemsets: count the baskets once, then ask a miner as often as needed."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial

from sqlmine.arguments.settings import MAX_RESULTS, Settings
from sqlmine.baskets.census import Census, Extent, measure_extent
from sqlmine.baskets.dictionary import Encoded, encode
from sqlmine.baskets.numbering import CountedBaskets, count_baskets
from sqlmine.baskets.thresholds import threshold
from sqlmine.engines.workspace import Table, Workspace
from sqlmine.features.constraints import in_focus, recounted
from sqlmine.features.hierarchy import with_excluded_pairs
from sqlmine.features.labels import described
from sqlmine.features.segments import lowest_threshold, segments_with_thresholds
from sqlmine.miners.auto import Choice
from sqlmine.miners.contract import CodedItemsets, Goal, Route
from sqlmine.miners.dictionary_route import DictionaryRoute
from sqlmine.pipeline.effort import Effort
from sqlmine.pipeline.tallies import Tallies
from sqlmine.pipeline.to_rules import to_rules
from sqlmine.rules.selection import Itemsets, Selection
from sqlmine.sources.lines import Lines, stabilized
lazy from sqlmine.miners.fpgrowth import direct, direct_in_parts

_LOWER_GUESS_BY = 4


@dataclass(frozen=True)
class Search:
    """A source whose baskets are counted, and what is asked of it."""

    work: Workspace
    given: Settings
    settings: Settings  # the same, with the default search filled in
    lines: Lines
    mined_lines: Lines  # with `antecedent` or `consequent`, only the baskets that hold such items
    route: Route  # over the mined lines
    choice: Choice
    census: Census  # of all lines
    baskets: CountedBaskets | None  # all of them; the direct route does without
    segments: Table | None  # a row for each, with its N and its threshold
    floor: int  # the lowest count that is frequent, in any segment
    route_with: Callable[[Table], Route] | None  # the same route for other thresholds of segments
    will_be_stored: bool = False

    @property
    def tallies(self) -> Tallies:
        return Tallies.from_baskets(self.work, self.baskets, self.settings.kind)

    @property
    def goes_in_rounds(self) -> bool:
        # What is maximal depends on the threshold, so for those it must not move.
        return bool(self.settings.top_k) and self.settings.kind != "maximal"

    def lines_for_sizes(self) -> Lines:
        """For the sizes of the baskets, which count each item once."""
        is_whole = self.lines is self.mined_lines
        return self.route.distinct_lines(self.lines) if is_whole else self.lines

    def frequent_itemsets(self, min_count: int | None = None, most: int | None = None) -> Itemsets:
        """Enough itemsets to choose from at a threshold, by default the floor."""
        settings, goal = self.settings, self.goal(min_count or self.floor)
        goal = goal._replace(max_results=most or goal.max_results)
        if settings.rules or settings.kind == "frequent":
            return self.mine(goal)
        # The direct search for closed or maximal itemsets cannot stop at a size.
        if settings.max_size:
            with self.work.attempt():
                return self.mine(goal)
        return self.mine(goal._replace(kind=settings.kind, max_size=None))

    def rules_from(self, found: Itemsets, most: int | None = None) -> Selection:
        return to_rules(
            self.work,
            found,
            self.census.baskets,
            self.settings,
            self.tallies,
            most,
            self.will_be_stored,
        )

    def with_thresholds(self, segments: Table) -> Search:
        assert self.route_with
        floor = lowest_threshold(self.work, segments)
        return replace(self, segments=segments, floor=floor, route=self.route_with(segments))

    def commonest(self, keep: int, above_floor: int = 0) -> CodedItemsets:
        """All itemsets, down to a count that fewer than `keep` of two items or more reach."""
        floor = max(self.floor + above_floor, self.lowest_in_reach)
        max_results = max(self.settings.max_results, MAX_RESULTS)
        # A guess spares the miners the rare items. It is lowered while it is what stops them.
        guess = max(self.route.lines_at_rank(keep), floor, 2)
        while True:
            found = self.route.mine(self.goal(guess)._replace(keep=keep, max_results=max_results))
            if found.min_count > guess or guess == floor:
                return found
            guess = max(guess // _LOWER_GUESS_BY, floor)

    @cached_property
    def lowest_in_reach(self) -> int:
        """Below this count, one basket could hold so many frequent items that a search stalls."""
        longest = Effort.allowed_by(self.settings).longest_basket
        if max(self.route.census.sizes, default=0) <= longest:
            return 1
        return self.route.lines_at_rank(longest + 1) + 1

    def goal(self, min_count: int) -> Goal:
        settings = self.settings
        # To see that an itemset is not closed or maximal takes the itemsets of one more item.
        max_size = settings.max_size and settings.max_size + (settings.kind != "frequent")
        return Goal(
            min_count,
            self.census.baskets,
            max_size,
            settings.max_results,
            own_thresholds=bool(self.segments),
        )

    def mine(self, goal: Goal) -> Itemsets:
        return self.in_all_baskets(self.route.mine(goal))

    def in_all_baskets(self, coded: CodedItemsets) -> Itemsets:
        """A miner's itemsets with their features, and counted also outside the mined lines."""
        found = self.with_features(coded)
        if self.baskets and self.mined_lines is not self.lines and self.settings.rules:
            return recounted(self.work, found, self.baskets, self.settings)
        return found

    def with_features(self, coded: CodedItemsets) -> Itemsets:
        return Itemsets(
            table=coded.table,
            min_count=coded.min_count,
            dictionary=described(self.work, coded.dictionary, self.lines),
            kind=coded.kind,
            segments=self.segments,
            features=self.lines.reading.features,
            apart_from=coded.apart_from,
        )


@contextmanager
def start_search(
    work: Workspace, lines: Lines, given: Settings, settings: Settings | None = None
) -> Iterator[Search]:
    """Count the baskets. Within the block, all statements see one state of the lines.

    A search of one segment gets the `settings` of the search that it is part of.
    """
    if not settings:
        count = lines.segments.rows if lines.segments else 1
        settings = given.with_default_search(count) if given.is_default_search else given
    mined_lines, baskets, segments = lines, None, None
    if given.antecedent or given.consequent:
        lines = stabilized(work, lines)
        baskets = count_baskets(work, lines, measure_extent(work, lines))
        mined_lines = in_focus(work, lines, given)

    with _one_state(work, mined_lines, given.algorithm) as (steady, extent, choice):
        lines = steady if lines is mined_lines else lines
        route = _direct_route(work, steady, extent, choice)
        route_with = None
        if not route:
            mined_baskets = count_baskets(work, steady, extent)
            baskets = baskets or mined_baskets
            segments = segments_with_thresholds(work, baskets, given) if lines.segments else None
            route_with = partial(_dictionary_route, work, mined_baskets, choice)
            route = route_with(segments)
        census = baskets.census if baskets else route.census
        if lines.if_single_items and set(census.sizes) == {1}:
            raise lines.if_single_items
        floor = (
            lowest_threshold(work, segments) if segments else threshold(work, census.baskets, given)
        )
        yield Search(
            work,
            given,
            settings,
            lines,
            steady,
            route,
            choice,
            census,
            baskets,
            segments,
            floor,
            route_with,
        )


@contextmanager
def _one_state(
    work: Workspace, lines: Lines, algorithm: str
) -> Iterator[tuple[Lines, Extent, Choice]]:
    """Lines that others cannot change meanwhile: read under a snapshot, or else copied."""
    with ExitStack() as snapshot:
        if not (lines.stable or snapshot.enter_context(work.engine.snapshot())):
            lines = stabilized(work, lines)
        extent = measure_extent(work, lines)
        choice = Choice(work.engine, algorithm, extent.rows)
        if choice.algorithm == "apriori":
            # A snapshot is a transaction, in which dropped levels would keep their memory.
            lines = stabilized(work, lines)
            snapshot.close()
        yield lines, extent, choice


def _dictionary_route(
    work: Workspace, baskets: CountedBaskets, choice: Choice, segments: Table | None
) -> Route:
    def encode_with_features(min_count: int) -> Encoded:
        return with_excluded_pairs(work, encode(work, baskets, min_count, segments), baskets.lines)

    return DictionaryRoute(work, baskets, choice, encode_with_features)


def _direct_route(work: Workspace, lines: Lines, extent: Extent, choice: Choice) -> Route | None:
    needs_baskets_in_sql = lines.reading.values or lines.reading.customer or lines.lineage
    if choice.algorithm == "apriori" or work.engine.runs_python or needs_baskets_in_sql:
        return None

    def in_sql() -> Route:
        return _dictionary_route(work, count_baskets(work, lines, extent), choice, None)

    if direct.applies(work, lines, extent):
        return direct.read_directly(work, lines, extent)
    return direct_in_parts.read_in_parts(work, lines, extent, in_sql)
