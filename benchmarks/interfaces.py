"""What users wait for besides mining: starting up, choosing an algorithm, and reading views."""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from benchmarks import data, speed
from benchmarks.harness import Timing, heading, row, target


def timed(call: Callable[[], Any], runs: int = 7) -> Timing:
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return Timing(statistics.median(times))


def startup(folder: Path | None) -> None:
    groceries = folder and folder.parent / "groceries.csv"
    source = groceries if groceries and groceries.exists() else Path("datasets/textbook.csv")
    compileall.compile_dir("sqlmine", quiet=1)  # as pip does when it installs
    run = partial(subprocess.run, check=True, capture_output=True)
    with tempfile.TemporaryDirectory() as empty:
        command = [sys.executable, "-m", "sqlmine", "mine", source]
        ours = timed(lambda: run(command, env=os.environ | {"NUMBA_CACHE_DIR": empty}))
    bare = timed(lambda: run([sys.executable, "-c", "import duckdb, pyarrow"]))
    heading("A whole process, with no kernel compiled", "Command", "Time")
    row(f"`sqlmine mine {source.name}`", ours)
    row('`python -c "import duckdb, pyarrow"`', bare)
    print()
    target("Times the bare imports", ours.seconds / bare.seconds, at_most=5)


def auto(folder: Path | None) -> None:
    heading(
        "`auto` as the first run of a process",
        *("Data, minimum count", "Apriori", "FP-Growth, cached", "auto"),
        *("FP-Growth, compiling", "auto"),
    )
    worst = {"cached": 0.0, "compiling": 0.0}
    for case in data.standard_cases(folder):
        first_run = partial(speed.sqlmine, case, warm=False, runs=0)
        timings = [first_run(algorithm="apriori")]
        for state in worst:
            for algorithm in ("fpgrowth", "auto"):
                with tempfile.TemporaryDirectory() as empty:
                    if state == "compiling":
                        os.environ["NUMBA_CACHE_DIR"] = empty
                    timings.append(first_run(algorithm=algorithm))
                    os.environ.pop("NUMBA_CACHE_DIR", None)
            best = min(timings[0].seconds, timings[-2].seconds)
            worst[state] = max(worst[state], timings[-1].seconds / best)
        row(case, *(Timing(timing.seconds) for timing in timings))
    print()
    for state, ratio in worst.items():
        target(f"Worst case over the faster algorithm, {state}", ratio, at_most=1.25)


def views(_: Path | None) -> None:
    import sqlmine

    lines = f"select basket, 'product ' || item as item from '{data.generated(10**6)}'"
    queries = {
        "The 20 of highest lift": "from {} order by lift desc limit 20",
        "Those for one item": "from {} where list_contains(antecedent, 'product 500')",
    }
    with tempfile.TemporaryDirectory() as folder, duckdb.connect(Path(folder, "db")) as con:
        arguments = {"basket": "basket", "item": "item", "name": "shop", "progress": False}
        rules = len(sqlmine.mine(lines, con, min_count=8, min_confidence=0.02, **arguments).rules)
        con.execute("create table plain as from shop_rules; checkpoint").fetchall()
        heading(f"A stored view of {rules:,} rules", "Query", "View", "Plain table")
        ratios = []
        for name, query in queries.items():
            view, plain = (
                timed(con.sql(query.format(table)).to_arrow_table)
                for table in ("shop_rules", "plain")
            )
            ratios.append(view.seconds / plain.seconds)
            row(name, view, plain)
    print()
    target("Worst case over the plain table", max(ratios), at_most=3)
