"""Brute force for `after` and `sequences`. A line is (customer, time, item)."""

from collections import Counter, defaultdict
from itertools import combinations
from math import comb


def histories(lines, exclude=()):
    """For each customer, their events in order, as (time, items)."""
    events = defaultdict(lambda: defaultdict(set))
    for customer, time, item in lines:
        if customer is not None and time is not None:
            events[customer][time] |= {item} - {None, *exclude}
    return {customer: sorted(own.items()) for customer, own in events.items()}


def subsets(items, most):
    return (some for size in range(1, most + 1) for some in combinations(sorted(items), size))


def _sequences_from(history, before, room, max_gap):
    for time, items in history:
        if before is None or (time > before and (max_gap is None or time <= before + max_gap)):
            for step in subsets(items, room):
                yield (step,)
                for rest in set(_sequences_from(history, time, room - len(step), max_gap)):
                    yield (step, *rest)


def flat(sequence):
    """Its items, and the step of each."""
    pairs = [(item, number) for number, step in enumerate(sequence, 1) for item in step]
    return tuple(zip(*pairs, strict=True))


def sequences(lines, min_count=1, max_size=3, max_gap=None, top_k=None, exclude=()):
    """(items, steps) -> (count, support, confidence)."""
    customers = histories(lines, exclude)
    counts = Counter(
        sequence
        for history in customers.values()
        for sequence in set(_sequences_from(history, None, max_size or 99, max_gap))
    )
    frequent = [sequence for sequence, count in counts.items() if count >= min_count]
    frequent.sort(key=lambda some: (-counts[some], len(flat(some)[0]), flat(some)))
    return {
        flat(some): (
            counts[some],
            counts[some] / len(customers),
            counts[some] / counts[some[:-1]] if some[1:] else None,
        )
        for some in frequent[:top_k]
    }


def follow_ups(lines, within, repeats, exclude):
    """(customer, items, the items that follow) for each event with a whole follow-up."""
    customers = histories(lines, exclude)
    last = max((history[-1][0] for history in customers.values()), default=None)
    for customer, history in customers.items():
        for at, (time, items) in enumerate(history):
            later = history[at + 1 :]
            if (time + within <= last) if within else later:
                later = [e for e in later if e[0] <= time + within] if within else later[:1]
                following = set().union(*(bought for _, bought in later))
                yield customer, items, following if repeats else following - items


def after(
    lines,
    within=None,
    repeats=False,
    min_count=1,
    min_confidence=0.1,
    min_customers=1,
    max_antecedent=2,
    top_k=None,
    antecedent=None,
    consequent=None,
    exclude=(),
):
    """(antecedent, consequent) -> (count, the counts of both sides, support, customers)."""
    events = list(follow_ups(lines, within, repeats, exclude))
    lefts = Counter(left for _, items, _ in events for left in subsets(items, max_antecedent))
    rights = Counter(item for _, _, later in events for item in later)
    holders = defaultdict(list)
    for customer, items, later in events:
        for left in subsets(items, max_antecedent):
            for right in later:
                holders[left, (right,)].append(customer)
    rules = [
        (
            (left, right),
            (len(who), lefts[left], rights[right[0]], len(who) / len(events), len(set(who))),
        )
        for (left, right), who in holders.items()
        if len(who) >= min_count and len(who) / lefts[left] >= min_confidence
        if len(set(who)) >= min_customers
        if set(left) & set(antecedent or left) and right[0] in (consequent or right)
    ]
    rules.sort(key=lambda rule: (-rule[1][0], rule[1][1], len(rule[0][0]), rule[0]))
    return dict(rules[:top_k])


def affinity_p_value(a, b):
    """Each is (count, antecedent_count, consequent_count, baskets)."""

    def ways(table, count):
        _, left, right, baskets = table
        return comb(right, count) * comb(baskets - right, left - count) if count <= left else 0

    both = a[0] + b[0]
    splits = [ways(a, count) * ways(b, both - count) for count in range(both + 1)]
    return min(1, 2 * min(sum(splits[: a[0] + 1]), sum(splits[a[0] :])) / sum(splits))
