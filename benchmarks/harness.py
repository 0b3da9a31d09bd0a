"""Times one contender on one table, in a process of its own so that its peak memory is its own."""

import gc
import multiprocessing
import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb

# A contender is a generator. It sets up and yields; does the timed work and yields; and then
# yields a digest of its result. A digest may come with the seconds of the mining call alone.
Contender = Callable[..., Iterator[Any]]


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float = 0
    digest: Any = None
    call_seconds: float = 0
    finished: bool = True

    def __str__(self) -> str:
        if not self.finished:
            return f"over {self.seconds:g} s"
        shown = f"{self.seconds * 1000:,.0f} ms" if self.seconds < 10 else f"{self.seconds:.0f} s"
        return f"{shown}, {self.megabytes:,.0f} MB" if self.megabytes else shown


def measure(
    contender: Contender, table: Path | None, timeout: float = 60, runs: int = 21, **arguments: Any
) -> Timing:
    """The median of up to `runs` runs. The first is a warm-up, unless it is the only one."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_child, args=(sender, contender, table, runs, arguments))
    process.start()
    sender.close()
    try:
        receiver.recv()  # the table is loaded
        return receiver.recv() if receiver.poll(timeout) else Timing(timeout, finished=False)
    except EOFError:
        raise SystemExit(f"{contender.__name__} failed on {table} with {arguments}") from None
    finally:
        process.kill()
        process.join()


def _child(
    sender: Any, contender: Contender, table: Path | None, runs: int, arguments: Any
) -> None:
    con = duckdb.connect().execute("set enable_progress_bar = false")
    if table and table.suffix == ".csv":  # reading it is part of the job
        con.execute(f"create view lines as from '{table}'").fetchall()
    elif table:
        con.execute("create table lines as from read_parquet(?)", [str(table)]).fetchall()
    sender.send(None)
    times: list[tuple[float, float]] = []
    digest, megabytes = None, 0.0
    while len(times) <= runs and _has_time_for_more(times):
        run = contender(con, **arguments)
        next(run)
        gc.disable()  # as timeit does; it speeds up the peers that make Python objects
        started = time.perf_counter()
        call_seconds = next(run) or 0
        times.append((time.perf_counter() - started, call_seconds))
        if len(times) == 1:
            megabytes = _peak_megabytes()
            digest = next(run)
        run.close()
        gc.enable()
    total, call = zip(*(times[1:] or times), strict=True)
    sender.send(Timing(statistics.median(total), megabytes, digest, statistics.median(call)))


def _has_time_for_more(times: list[tuple[float, float]]) -> bool:
    seconds = [total for total, _ in times]
    return sum(seconds[:1]) < 4 and sum(seconds[1:]) < 2


def _peak_megabytes() -> float:
    if sys.platform == "linux":  # getrusage would include what the parent held before exec
        status = Path("/proc/self/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def agree(case: str, *timings: Timing) -> None:
    digests = {timing.digest for timing in timings if timing.finished}
    if len(digests) > 1:
        raise SystemExit(f"The results differ on {case}: {[timing.digest for timing in timings]}")


def fastest(*timings: Timing) -> Timing:
    return min(timings, key=lambda timing: timing.seconds)


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: object) -> None:
    shown = (f"{cell:.1f}x" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(shown)} |", flush=True)


def target(name: str, value: float, at_least: float = 0, at_most: float = 0) -> None:
    met = value >= at_least if at_least else value <= at_most
    bound = f"at least {at_least:g}" if at_least else f"at most {at_most:g}"
    print(f"- {name}: **{value:.2f}** ({bound}: {'met' if met else 'missed'})", flush=True)
