"""Mining by brute force, straight from the definitions. It imports nothing from sqlmine."""

from collections import Counter
from itertools import combinations
from math import comb, log2


def subsets(items):
    return [part for size in range(1, len(items) + 1) for part in combinations(sorted(items), size)]


def all_counts(baskets):
    return Counter(part for basket in baskets for part in subsets(set(basket) - {None}))


def mine(
    baskets,
    min_support=0,
    min_count=1,
    top_k=None,
    min_confidence=0.1,
    min_lift=0,
    max_size=99,
    max_antecedent=99,
    max_consequent=99,
    antecedent=None,
    consequent=None,
    exclude=(),
    kind="frequent",
    rules=True,
    allowed=lambda items: True,
    crosses=lambda left, right: True,
):
    """({items: count}, {(antecedent, consequent): (count, antecedent's, consequent's)})"""
    n, counts = len(baskets), all_counts(set(basket) - set(exclude) for basket in baskets)
    frequent = {i: c for i, c in counts.items() if c >= min_count and c / n >= min_support}
    frequent = {items: count for items, count in frequent.items() if allowed(items)}
    itemsets = {}
    for items, count in frequent.items():
        above = (
            [] if kind == "frequent" else [c for i, c in frequent.items() if set(i) > set(items)]
        )
        if (
            len(items) <= max_size
            and not (count in above if kind == "closed" else above)
            and all(set(items) & set(side) for side in (antecedent, consequent) if side)
        ):
            itemsets[items] = count
    found = {}
    for items, count in itemsets.items() if rules else ():
        for left in subsets(items)[:-1]:
            right = tuple(item for item in items if item not in left)
            if (
                count / counts[left] >= min_confidence
                and count * n / (counts[left] * counts[right]) >= min_lift
                and crosses(left, right)
                and len(left) <= max_antecedent
                and len(right) <= max_consequent
                and set(left) & set(antecedent or left)
                and set(right) <= set(consequent or right)
            ):
                found[left, right] = (count, counts[left], counts[right])
    if top_k and not rules:
        order = sorted(itemsets, key=lambda items: (-itemsets[items], len(items), items))
        return {items: itemsets[items] for items in order[:top_k]}, {}
    if top_k and len(found) >= top_k:
        order = sorted(found, key=lambda r: (-found[r][0], found[r][1], len(r[0] + r[1]), r))
        found = {rule: found[rule] for rule in order[:top_k]}
        itemsets = {i: c for i, c in itemsets.items() if c >= found[order[top_k - 1]][0]}
    return itemsets, found


def improvement(counts, n, left, right):
    def confidence(part):
        return counts[tuple(sorted(part + right))] / (counts[part] if part else n)

    return confidence(left) - max(map(confidence, [(), *subsets(left)[:-1]]))


def p_value(n, count, left, right):
    tables = range(count, min(left, right) + 1)
    return sum(comb(right, x) * comb(n - right, left - x) for x in tables) / comb(n, left)


def recommend(rules, n, basket, best, min_lift=1):
    """[(item, confidence, lift)], by each item's best rule."""
    offers = sorted(
        (-count / left, -count * n / (left * right), item)
        for (antecedent, consequent), (count, left, right) in rules.items()
        for item in consequent
        if set(antecedent) <= set(basket)
        and item not in basket
        and count * n / (left * right) > min_lift
    )
    first = {}
    for confidence, lift, item in offers:
        first.setdefault(item, (item, -confidence, -lift))
    return list(first.values())[:best]


def expected_count(baskets, antecedent, item):
    """The baskets that would hold the antecedent and the item if only their size mattered."""
    baskets = [set(basket) - {None} for basket in baskets]
    n, counts = len(baskets), Counter(member for basket in baskets for member in basket)
    holders = [basket for basket in baskets if set(antecedent) <= basket]
    variance = n * sum(len(basket) ** 2 for basket in baskets) - sum(map(len, baskets)) ** 2
    if variance <= sum(count * (n - count) for count in counts.values()):
        return len(holders) * counts[item] / n

    def others(basket):
        size = len(basket - {item})
        return size if size < 16 else int(4 * log2(size))

    alike = Counter(map(others, baskets))
    holding = Counter(others(basket) for basket in baskets if item in basket)
    return sum(holding[others(basket)] / alike[others(basket)] for basket in holders)
