"""How far top_k searches on its own. Its filters may pass nothing, however deep it goes."""

from typing import NamedTuple, Self

from sqlmine.arguments.settings import MAX_RESULTS, Settings
from sqlmine.baskets.census import Census
from sqlmine.errors import TooManyResults
from sqlmine.runtime.messages import joined, message

# Each takes a few seconds and under 2 GB.
_ITEMSETS = 1_500_000
_RULES = 10_000_000
_PER_WANTED = 10  # a large k may take so many times k of either
# A search visits each pair of a basket's items, and Apriori stores them.
_LONGEST_BASKET, _LONGEST_FOR_APRIORI = 30_000, 6_000


class Effort(NamedTuple):
    itemsets: int
    rules: int
    longest_basket: int  # in items that may be frequent

    @classmethod
    def allowed_by(cls, settings: Settings) -> Self:
        longest = _LONGEST_FOR_APRIORI if settings.algorithm == "apriori" else _LONGEST_BASKET
        if settings.max_results > MAX_RESULTS:
            return cls(settings.max_results, settings.max_results, longest)
        wanted = _PER_WANTED * (settings.top_k or 0)
        return cls(
            itemsets=min(max(_ITEMSETS, wanted), settings.max_results),
            rules=min(max(_RULES, wanted), MAX_RESULTS),
            longest_basket=longest,
        )


class GaveUp(TooManyResults):
    """top_k has used up its effort."""


def gave_up(settings: Settings, census: Census, found: int, min_count: int | None) -> GaveUp:
    """`found` rules or itemsets are in `min_count` baskets or more; None if no round has ended."""
    what = "rules" if settings.rules else "itemsets"
    parts = [f"Finding the {settings.top_k:,} commonest {what} would take too long."]
    if min_count:
        so_many = f"Only {found:,} are" if found else "None is"
        parts.append(f"{so_many} in {min_count:,} baskets or more.")
    longest = max(census.sizes, default=0)
    if census.outsized or longest > _LONGEST_FOR_APRIORI:
        parts.append(f"The largest basket has {longest:,} lines.")
        parts.append(message("`max_basket_size` leaves such baskets out."))
    if settings.rules:
        parts.append(message("A lower `min_lift` or `min_confidence` lets more rules pass."))
    parts.append(
        message("`max_size` shortens the search, and `min_count` or `min_support` ends it.")
    )
    return GaveUp(joined(" ", parts))
