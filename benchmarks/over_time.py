"""Sequences, what is bought next, and trends."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import numpy as np

from benchmarks import contenders, data
from benchmarks.harness import Timing, agree, heading, measure, row, target
from benchmarks.interfaces import timed
from benchmarks.warehouses import timed_with_digest
from tests import servers

EVENTS = {"customer": "customer", "time": "time", "item": "item", "progress": False}
_CLICK_STREAMS = [("fifa", 6320), ("fifa", 3160), ("fifa", 1580), ("kosarak25k", 25)]
_FOLLOWING_PAIRS = """
    with bought as (select distinct customer, time, item from lines where item is not null),
    events as (
        select customer, time, row_number() over () as event
        from (select distinct customer, time from lines)
        where time + interval 14 days <= (select max(time) from lines)
    ),
    earlier as (select event, customer, item from events join bought using (customer, time)),
    later as (
        select distinct event, item
        from events join bought on bought.customer = events.customer
            and bought.time > events.time and bought.time <= events.time + interval 14 days
        except select event, item from earlier
    ),
    pairs as (
        select earlier.item, later.item as next, count(*) as count {customers}
        from earlier join later using (event)
        group by all having count(*) >= 10
    )
    from pairs
    join (select item, count(*) as events from earlier group by item) using (item)
    join (select item as next, count(*) as followed from later group by item) using (next)
    where count / events >= 0.1"""


def _journey(item: str, copies: int = 1) -> Path:
    """Each further copy has other households, and the same events."""
    select = f"""
        select household_id * {copies} + copy as customer, transaction_timestamp as time,
            {item} as item
        from '{data.journey_lines()}' as lines, range({copies}) as copies(copy)
        where manufacturer_id is not null order by time"""
    return data.from_sql(f"journey_events_{item}_{copies}", select)


def _clicks(path: Path) -> Path:
    select = f"""
        select customer::integer as customer, generate_subscripts(pages, 1)::integer as time,
            unnest(pages)::integer as item
        from (
            select row_number() over () as customer,
                regexp_extract_all(line, '(\\d+) -1', 1) as pages
            from read_csv('{path}', columns = {{line: 'varchar'}}, delim = '', header = false)
        )"""
    return data.from_sql(f"clicks_{path.name.split('.')[0]}", select)


def _digest(counts: Any) -> tuple[int, int]:
    return len(counts), int(np.sum(counts))


def _ours(con: Any, call: str, **arguments: Any) -> Iterator[Any]:
    import sqlmine

    contenders.load_kernels(with_rules=call == "after")
    two_events = "select 1 as customer, time, 1 as item from range(2) as times(time)"
    sqlmine.sequences(two_events, **EVENTS, min_count=1, algorithm="fpgrowth").close()
    yield
    found = getattr(sqlmine, call)("lines", con, **EVENTS, **arguments)
    try:
        table = found.to_arrow()
        yield
        yield _digest(table["count"].to_numpy())
    finally:
        found.drop()


def _rusket(con: Any, min_count: int) -> Iterator[Any]:
    """By its quickest input, the two arrays of a sparse matrix."""
    import pandas  # noqa: F401  (imported before the clock starts)
    import rusket

    yield
    lines = con.sql("select customer, item from lines order by customer, time").fetchnumpy()
    starts = np.flatnonzero(np.diff(lines["customer"], prepend=-1, append=-1)).astype(np.uintp)
    found = rusket.PrefixSpan((starts, lines["item"].astype(np.uint32)), min_count, 3).mine()
    yield
    yield _digest(found["support"])


def click_streams(folder: Path | None) -> None:
    heading(
        "Sequences of up to three clicks",
        "Data, minimum count",
        "Sequences",
        "sqlmine",
        "rusket",
        "Ratio",
    )
    ratios = []
    for name, count in _CLICK_STREAMS:
        if folder and (path := folder.parent / f"sequences/{name}.txt.gz").exists():
            ours = measure(_ours, _clicks(path), call="sequences", min_count=count)
            peer = measure(_rusket, _clicks(path), min_count=count)
            agree(name, ours, peer)
            ratios.append(peer.seconds / ours.seconds)
            row(
                f"{name}, {count:,}",
                f"{ours.digest[0]:,}",
                Timing(ours.seconds),
                Timing(peer.seconds),
                ratios[-1],
            )
    print()
    if ratios:
        target("Geometric mean over rusket", float(np.exp(np.mean(np.log(ratios)))), at_least=5)


def _prefix_span(session: Any, table: Path, min_count: int) -> tuple[int, int]:
    from pyspark.ml.fpm import PrefixSpan

    session.read.parquet(str(table)).createOrReplaceTempView("lines")
    histories = session.sql("""
        select sort_array(collect_list(struct(time, items))).items as sequence
        from (select customer, time, collect_set(item) as items from lines group by customer, time)
        group by customer""").cache()
    miner = PrefixSpan(minSupport=(min_count - 0.5) / histories.count(), maxPatternLength=3)
    return _digest(miner.findFrequentSequentialPatterns(histories).toArrow()["freq"].to_numpy())


def journey_sequences(_: Path | None) -> None:
    columns = ("Sequences", "Prefix growth", "In SQL", "Spark's PrefixSpan")
    heading("Sequences on Complete Journey, by category at 1,235 households", *columns)
    table, how = _journey("product_category"), {"call": "sequences", "min_count": 1235}
    kernel, in_sql = (
        measure(_ours, table, **how, algorithm=way) for way in ("fpgrowth", "apriori")
    )
    with servers.spark(**{"spark.driver.memory": "12g"}) as session:
        _prefix_span(session, table, 2200)  # warms Java up
        peer = timed_with_digest(partial(_prefix_span, session, table, 1235), 1)
    agree("Complete Journey", kernel, in_sql, peer)
    row(f"{kernel.digest[0]:,}", kernel, in_sql, peer)
    print()
    target("Prefix growth over PrefixSpan", peer.seconds / kernel.seconds, at_least=10)
    target("SQL over PrefixSpan", peer.seconds / in_sql.seconds, at_least=2)


def _self_join(con: Any, customers: str) -> Iterator[Any]:
    yield
    table = con.sql(_FOLLOWING_PAIRS.format(customers=customers)).to_arrow_table()
    yield
    yield _digest(table["count"].to_numpy())


def after(_: Path | None) -> None:
    columns = ("Rules", "`after`", "Self-join", "The same with no `customers`", "Default search")
    heading("What follows within 14 days on Complete Journey, as pairs of types", *columns)
    table, how = _journey("product_type"), {"call": "after", "within": "14d"}
    ours = measure(_ours, table, **how, min_count=10, max_antecedent=1)
    peer, plain = (
        measure(_self_join, table, customers=column)
        for column in (", count(distinct customer) as customers", "")
    )
    agree("after", ours, peer, plain)
    row(f"{ours.digest[0]:,}", ours, peer, plain, measure(_ours, table, **how))
    print()
    target("Over the self-join", peer.seconds / ours.seconds, at_least=3)
    target("Over the one that counts no customers", plain.seconds / ours.seconds, at_least=3)


def trend(_: Path | None) -> None:
    import sqlmine

    con = duckdb.connect().execute("set enable_progress_bar = false")
    con.execute(f"create table lines as from '{data.journey_lines()}'")
    heading("A trend of 1,000 rules over 53 weeks", "Items", "Trend", "One `evaluate`", "Ratio")
    ratios = []
    for item in ("product_type", "product_id"):
        rules = sqlmine.mine("lines", con, basket="basket_id", item=item, top_k=1000)
        weekly, once = (
            timed(lambda rules=rules, by=by: rules.evaluate("lines", by=by).to_arrow(), 7)
            for by in ("week", None)
        )
        ratios.append(weekly.seconds / once.seconds)
        row(item, weekly, once, ratios[-1])
    print()
    target("Worst case over one `evaluate`", max(ratios), at_most=2)


def more_customers(_: Path | None) -> None:
    """Each is the first run of a process, since a later one finds its memory ready."""
    heading("Ten times the customers", "Call", "2,469 households", "24,690", "Time", "Memory")
    jobs = {
        "`after`, pairs": ("product_type", 10, {"call": "after", "within": "14d", "max_size": 2}),
        "`sequences`": ("product_category", 1235, {"call": "sequences"}),
        "`sequences`, in SQL": (
            "product_category",
            1235,
            {"call": "sequences", "algorithm": "apriori"},
        ),
    }
    ratios = []
    for name, (item, count, how) in jobs.items():
        small, large = (
            measure(_ours, _journey(item, copies), 300, runs=0, min_count=count * copies, **how)
            for copies in (1, 10)
        )
        if large.digest != (small.digest[0], 10 * small.digest[1]):
            raise SystemExit(f"The results differ on {name}: {small.digest}, {large.digest}")
        ratios += [large.seconds / small.seconds, large.megabytes / small.megabytes]
        row(name, small, large, *ratios[-2:])
    print()
    target("Worst growth of time or memory", max(ratios), at_most=12)
