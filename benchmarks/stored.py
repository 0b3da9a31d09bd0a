"""Rules as users take them: fetched, stored as views, and as highlights."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import duckdb
import pyarrow as pa

from benchmarks import contenders, data, speed
from benchmarks.harness import Timing, agree, fastest, heading, measure, row, target

COLUMNS = {"basket": "basket", "item": "item", "max_consequent": 1, "progress": False}
TOP = "from shop_rules order by lift desc limit 20"


def _in_a_file(folder: str, table: Path) -> Any:
    con = duckdb.connect(Path(folder, "shop.duckdb")).execute("set enable_progress_bar = false")
    con.execute(f"create table lines as from '{table}'").fetchall()
    return con


def _digest(con: Any) -> Any:
    return con.sql("select count(*), sum(count) from shop_rules where antecedent <> []").fetchall()[
        0
    ]


def _stored(_: Any, lines: Path, **thresholds: Any) -> Iterator[Any]:
    import sqlmine

    contenders.load_kernels(with_rules=True)
    with tempfile.TemporaryDirectory() as folder, _in_a_file(folder, lines) as con:
        yield
        sqlmine.mine("lines", con, **COLUMNS, **thresholds, name="shop")
        con.sql(TOP).to_arrow_table()
        yield
        yield _digest(con)


def _pyfim_loaded(_: Any, lines: Path, algorithm: str, **options: Any) -> Iterator[Any]:
    import fim

    with tempfile.TemporaryDirectory() as folder, _in_a_file(folder, lines) as con:
        yield
        baskets = con.sql("select list(item) from lines group by basket").to_arrow_table()[0]
        found = getattr(fim, algorithm)(baskets.to_pylist(), **options)
        number, share = pa.int32(), pa.float64()
        types = {"consequent": number, "antecedent": pa.list_(number), "count": pa.int64()}
        fields = pa.struct(types | dict.fromkeys(["support", "confidence", "lift"], share))
        con.register("found", pa.Table.from_struct_array(pa.array(found, fields)))
        con.execute("create table shop_rules as from found").fetchall()
        con.sql(TOP).to_arrow_table()
        yield
        yield _digest(con)


def _highlights(con: Any, **thresholds: Any) -> Iterator[Any]:
    import sqlmine

    contenders.load_kernels(with_rules=True)
    yield
    result = sqlmine.mine("lines", con, **COLUMNS, **thresholds)
    try:
        result.highlights().to_arrow()
        yield
        yield
    finally:
        result.drop()


def stored(folder: Path | None) -> None:
    heading(
        "Rules with one consequent: fetched, stored and as highlights",
        *("Data, minimum count, confidence", "Rules", "Fetched", "pyfim", "Ratio"),
        *("Stored, and the top 20", "pyfim, loaded", "Ratio", "`highlights()`"),
    )
    over_pyfim, over_loaded, over_fetching = [], [], []
    for case, confidence in data.rule_cases(folder):
        thresholds = {"min_count": case.min_count, "min_confidence": confidence}
        options = speed.pyfim_rule_options(confidence)
        fetched = speed.sqlmine(case, rules=True, max_consequent=1, min_confidence=confidence)
        peer = speed.pyfim(case, **options)
        agree(str(case), fetched, peer)
        ours = measure(_stored, None, lines=case.table, **thresholds)
        options |= {"lines": case.table, "supp": -case.min_count}
        loaded = [
            measure(_pyfim_loaded, None, algorithm=a, **options) for a in ("fpgrowth", "eclat")
        ]
        agree(f"{case}, stored", ours, *loaded)
        highlights = measure(_highlights, case.table, **thresholds)
        over_pyfim.append(peer.seconds / fetched.seconds)
        over_loaded.append(fastest(*loaded).seconds / ours.seconds)
        over_fetching.append(highlights.seconds / fetched.seconds)
        times = [Timing(t.seconds) for t in (fetched, peer, ours, fastest(*loaded), highlights)]
        cells = [*times[:2], over_pyfim[-1], *times[2:4], over_loaded[-1], times[4]]
        row(f"{case}, {confidence}", f"{fetched.digest[0]:,}", *cells)
    print()
    target("Fetched, geometric mean over pyfim", geometric_mean(over_pyfim), at_least=4)
    target("Stored, geometric mean over pyfim", geometric_mean(over_loaded), at_least=2)
    target("`highlights()` over fetching, at worst", max(over_fetching), at_most=1.5)
