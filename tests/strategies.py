"""Seeded inputs for the property tests."""

import datetime
import random

import oracle
import pyarrow as pa
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

# Both sides of one 64-bit word, of two, and of a row of words.
SIZES = [1, 2, 5, 17, 63, 64, 65, 127, 128, 129, 511, 513]
ALPHABETS = [list(range(-2, 6)), ["a", "B", "é", "b", "007", "7", "it's", "x, y"]]


def examples(warehouse, n):
    """Runs a check on n draws; on fewer where each takes longer."""
    share = {"duckdb": 0.3, "postgres": 0.1, "clickhouse": 0.06, "bigquery": 0.2, "spark": 0.025}[
        warehouse.dialect
    ]
    phases = {"phases": [Phase.generate]} if warehouse.dialect not in ("duckdb", "postgres") else {}
    limits = settings(max_examples=max(int(n * share), 2), **phases)
    return lambda check: limits(given(st.data())(check))()


@st.composite
def baskets(draw, sizes=SIZES, alphabets=ALPHABETS):
    rng = random.Random(draw(st.integers(0, 2**32)))
    items = rng.sample(draw(st.sampled_from(alphabets)), draw(st.integers(3, 8)))
    shares = [rng.choice([0.05, 0.3, 0.5, 0.7, 0.9, 1]) for _ in items]
    made = []
    for _ in range(draw(st.sampled_from(sizes))):
        basket = [item for item, share in zip(items, shares, strict=True) if rng.random() < share]
        if items[0] in basket:
            basket.append(items[1])  # an implication, and sometimes a repeat
        made.append(rng.sample(basket, len(basket)))
    made[0].append(items[-1])
    return made


def shoppers(seed, n, items=30, planted=0.0):
    """Baskets of independent items, and very different appetites. 0 brings 1 along, if planted."""
    rng, made = random.Random(seed), []
    for _ in range(n):
        appetite = rng.lognormvariate(0, 0.9)
        odds = [appetite * (0.05 + 0.4 * item / items) for item in range(items)]
        basket = [item for item in range(items) if rng.random() < odds[item] / (1 + odds[item])]
        made.append([*basket, 1] if 0 in basket and rng.random() < planted else basket)
    return made


def habits(seed, customers=150, visits=20, planted=0.0):
    """(customer, basket) for people who each keep to a few items. Anyone may add 100 and 101."""
    rng, made = random.Random(seed), []
    for customer in range(customers):
        favourites = rng.sample(range(60), 5)
        for _ in range(rng.randint(1, 2 * visits)):
            basket = [item for item in favourites if rng.random() < 0.7] + [rng.randrange(60)]
            made.append((customer, basket + [100, 101] * (rng.random() < planted)))
    return made


@st.composite
def thresholds(draw, counts, n):
    """Settings whose thresholds land exactly on a count, a confidence or a lift of the data."""
    items, count = draw(st.sampled_from(sorted(counts.items())))
    left, right = counts[items[:1]], counts.get(items[1:], n)
    optional = {
        "min_confidence": st.sampled_from([0, count / left, 0.5, 1]),
        "min_lift": st.sampled_from([1, count * n / (left * right)]),
        "max_size": st.integers(1, 5),
        "max_antecedent": st.integers(1, 3),
        "max_consequent": st.integers(1, 3),
    }
    support = st.sampled_from([{"min_count": count}, {"min_support": count / n}, {"min_count": 1}])
    return draw(support) | draw(st.fixed_dictionaries({}, optional=optional))


@st.composite
def questions(draw, baskets):
    counts = oracle.all_counts(baskets)
    spare, *items = draw(st.permutations(sorted(key[0] for key in counts if len(key) == 1)))
    some = st.lists(st.sampled_from(items or [spare]), min_size=1, max_size=3)
    optional = {
        "top_k": st.sampled_from([1, 3, 10, 40, 300]),
        "antecedent": some,
        "consequent": some,
        "exclude": st.just([spare] if items else []),
        "kind": st.sampled_from(["closed", "maximal"]),
        "rules": st.just(False),
    }
    extra = draw(st.fixed_dictionaries({}, optional=optional))
    return draw(thresholds(counts, len(baskets))) | extra


_DAY, _MINUTE = datetime.timedelta(days=1), datetime.timedelta(minutes=1)
# A first time and a unit. The minutes cross a change to summer time.
CLOCKS = [
    (-4, 1),
    (2**40, 1),
    (-1.0, 0.25),
    (datetime.date(2024, 2, 25), _DAY),
    (datetime.datetime(2026, 3, 29, 0, 55), _MINUTE),
    (datetime.datetime(2026, 3, 29, 0, 55, tzinfo=datetime.UTC), _MINUTE),
]


@st.composite
def timed_lines(draw, most_events=6):
    """Lines of (customer, time, item) with equal times, repeats and NULLs, and a unit of time."""
    rng = random.Random(draw(st.integers(0, 2**32)))
    items = rng.sample(rng.choice(ALPHABETS), rng.randint(2, 5))
    first, unit = rng.choice(CLOCKS)
    name = rng.choice([int, lambda number: number * 10**12, "c{}".format])
    lines = [(name(0), first, item) for item in items]
    for customer in range(rng.choice([1, 3, 9, 30])):
        for _ in range(rng.randint(1, most_events)):
            time = first + unit * rng.randrange(10)
            bought = rng.choices(items, k=rng.choice([1, 1, 2, 3]))
            lines += [(name(customer), time, item) for item in bought]
    for column in range(3):
        line = rng.choice(lines)
        lines.append((*line[:column], None, *line[column + 1 :]))
    return rng.sample(lines, len(lines)), unit


def as_events(lines):
    table = pa.table(dict(zip(("who", "at", "item"), zip(*lines, strict=True), strict=True)))
    if getattr(table["at"].type, "tz", None):
        return table.set_column(1, "at", table["at"].cast(pa.timestamp("us", "Europe/Berlin")))
    return table
