"""Large inputs, and the limits on memory and waiting."""

import random
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from benchmarks import contenders, data, speed
from benchmarks.harness import agree, fastest, heading, measure, row, target

SUPPORT = 1e-4
ALGORITHMS = ("fpgrowth", "apriori")


def large(_: Path | None) -> None:
    case = data.Case("50M generated rows", data.generated(50 * 10**6), int(5 * 10**6 * SUPPORT))
    heading("50M rows", "Data, minimum count", "Itemsets", "sqlmine", "pyfim", "rusket")
    ours, fim = speed.sqlmine(case), speed.pyfim(case)
    rusket = measure(contenders.rusket, case.table, min_count=case.min_count)
    agree(str(case), ours, fim, rusket)
    row(case, f"{ours.digest[0]:,}", ours, fim, rusket)
    peer = fastest(fim, rusket)
    print()
    target("Speed over the fastest peer", peer.seconds / ours.seconds, at_least=10)
    least = min(timing.megabytes for timing in (fim, rusket) if timing.finished)
    target("The leaner peer's peak memory over ours", least / ours.megabytes, at_least=3)


def _from_file(_: Any, **arguments: Any) -> Iterator[Any]:
    return contenders.sqlmine_(None, min_support=SUPPORT, memory_limit="2GB", **arguments)


def beyond_memory(_: Path | None) -> None:
    files = [data.generated(rows * 10**6) for rows in (50, 500)]
    heading('Parquet with `memory_limit="2GB"`', "Algorithm", "50M rows", "500M rows")
    timings = {}
    for algorithm in ALGORITHMS:
        timings[algorithm] = [
            measure(_from_file, None, 1800, source=file, algorithm=algorithm) for file in files
        ]
        row(algorithm, *timings[algorithm])
    for same_file in zip(*timings.values(), strict=True):
        agree("beyond memory", *same_file)
    print()
    for algorithm, (small, big) in timings.items():
        target(f"{algorithm}, time for ten times the rows", big.seconds / small.seconds, at_most=11)
        target(f"{algorithm}, peak GB", big.megabytes * 2**20 / 1e9, at_most=3)


def _explosion(_: Any, algorithm: str) -> Iterator[Any]:
    import sqlmine

    yield
    try:
        sqlmine.mine([range(28)], min_count=1, algorithm=algorithm, progress=False)
    except sqlmine.TooManyResults:
        yield
        yield


def _hard_search(_: Any, case: str) -> Iterator[Any]:
    """Runs with no threshold that have no quick answer. A refusal counts as one."""
    import sqlmine

    rng = random.Random(0)
    if case == "dense":
        baskets = [[item for item in range(30) if rng.random() < 0.9] for _ in range(2000)]
        arguments = {"top_k": 1000, "min_lift": 1.1}
    else:
        baskets = [rng.sample(range(100_000), 5) for _ in range(40_000)] + [list(range(100_000))]
        arguments = {}
    yield
    with suppress(sqlmine.TooManyResults):
        sqlmine.mine(baskets, **arguments, progress=False)
    yield
    yield


def _interrupted(con: Any, algorithm: str) -> Iterator[Any]:
    """Yields the seconds from Ctrl-C until the run has ended."""
    import sqlmine

    contenders.load_kernels()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    yield
    main = threading.get_ident()
    threading.Timer(1, signal.pthread_kill, (main, signal.SIGINT)).start()
    pressed = time.perf_counter() + 1
    arguments = {"basket": "basket", "item": "item", "algorithm": algorithm, "progress": False}
    try:
        sqlmine.mine("lines", con, min_count=5, **arguments)
    except KeyboardInterrupt:
        yield time.perf_counter() - pressed
        yield


def limits(_: Path | None) -> None:
    print("\n### Refusal and Ctrl-C\n")
    for algorithm in ALGORITHMS:
        refused = measure(_explosion, None, runs=0, algorithm=algorithm)
        target(f"{algorithm}, seconds to refuse a basket of 28", refused.seconds, at_most=5)
        target(f"{algorithm}, peak GB meanwhile", refused.megabytes * 2**20 / 1e9, at_most=1)
        stopped = measure(_interrupted, data.generated(50 * 10**6), runs=0, algorithm=algorithm)
        target(f"{algorithm}, seconds to answer Ctrl-C", stopped.call_seconds, at_most=1)
    searches = {
        "dense": "`top_k` with `min_lift` on dense data",
        "wide": "A basket of 100,000 items",
    }
    for case, name in searches.items():
        ended = measure(_hard_search, None, runs=0, case=case)
        target(f"{name}, seconds to answer or refuse", ended.seconds, at_most=10)
        target(f"{name}, peak GB", ended.megabytes * 2**20 / 1e9, at_most=2)
