"""Mining by brute force, straight from the definitions. It imports nothing from sqlmine."""

from collections import Counter
from itertools import combinations


def subsets(items):
    return [part for size in range(1, len(items) + 1) for part in combinations(sorted(items), size)]


def all_counts(baskets):
    return Counter(part for basket in baskets for part in subsets(set(basket) - {None}))


def mine(
    baskets,
    min_support=0,
    min_count=1,
    min_confidence=0.1,
    min_lift=0,
    max_size=99,
    max_antecedent=99,
    max_consequent=99,
):
    """({items: count}, {(antecedent, consequent): (count, antecedent's, consequent's)})"""
    n, counts = len(baskets), all_counts(baskets)
    itemsets = {
        items: count
        for items, count in counts.items()
        if count >= min_count and count / n >= min_support and len(items) <= max_size
    }
    rules = {}
    for items, count in itemsets.items():
        for left in subsets(items)[:-1]:
            right = tuple(item for item in items if item not in left)
            if (
                count / counts[left] >= min_confidence
                and count * n / (counts[left] * counts[right]) >= min_lift
                and len(left) <= max_antecedent
                and len(right) <= max_consequent
            ):
                rules[left, right] = (count, counts[left], counts[right])
    return itemsets, rules
