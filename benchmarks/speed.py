"""Itemsets and rules, beside pyfim, rusket and mlxtend."""

from functools import cache
from pathlib import Path
from statistics import geometric_mean

from benchmarks import contenders, data
from benchmarks.data import Case
from benchmarks.harness import Timing, agree, fastest, heading, measure, row, target


@cache
def pyfim(case: Case, *algorithms: str, **options: object) -> Timing:
    return fastest(
        *(
            measure(contenders.pyfim, case.table, min_count=case.min_count, algorithm=a, **options)
            for a in algorithms or ("fpgrowth", "eclat")
        )
    )


def sqlmine(case: Case, **arguments: object) -> Timing:
    return measure(contenders.sqlmine_, case.table, min_count=case.min_count, **arguments)


def beside_peers(title: str, cases: list[Case]) -> None:
    heading(title, "Data, minimum count", "Itemsets", "sqlmine", "pyfim", "rusket", "Ratio")
    ratios, call_ratios, on_slow_cases = [], [], []
    for case in cases:
        ours, fim = sqlmine(case), pyfim(case)
        rusket = measure(contenders.rusket, case.table, timeout=20, min_count=case.min_count)
        agree(str(case), ours, fim, rusket)
        peer = fastest(fim, rusket)
        ratios.append(peer.seconds / ours.seconds)
        call_ratios.append(min(t.call_seconds for t in (fim, rusket) if t.finished) / ours.seconds)
        on_slow_cases += ratios[-1:] if peer.seconds > 0.1 else []
        row(case, f"{ours.digest[0]:,}", ours, fim, rusket, ratios[-1])
    print()
    target("Geometric mean over the fastest peer", geometric_mean(ratios), at_least=5)
    if on_slow_cases:
        target("Worst case that takes the peer over 0.1 s", min(on_slow_cases), at_least=2)
    target("Geometric mean over the peer's call alone", geometric_mean(call_ratios), at_least=2)


def itemsets(folder: Path | None) -> None:
    beside_peers("All itemsets", data.standard_cases(folder))


def apriori(folder: Path | None) -> None:
    heading("SQL Apriori", "Data, minimum count", "sqlmine", "pyfim Apriori", "Ratio", "mlxtend")
    ratios, over_mlxtend = [], []
    for case in data.standard_cases(folder):
        ours, peer = sqlmine(case, algorithm="apriori"), pyfim(case, "apriori")
        timings = [ours, peer]
        if case.sparse:
            timings.append(measure(contenders.mlxtend, case.table, 15, 0, min_count=case.min_count))
            over_mlxtend.append(timings[-1].seconds / ours.seconds)
        agree(str(case), *timings)
        ratios.append(peer.seconds / ours.seconds)
        row(case, ours, peer, f"{ratios[-1]:.2f}x", timings[-1] if case.sparse else "")
    print()
    target("Geometric mean over pyfim's Apriori", geometric_mean(ratios), at_least=1)
    target("Times slower in the worst case", 1 / min(ratios), at_most=3)
    if over_mlxtend:
        target("Worst sparse case over mlxtend's FP-Growth", min(over_mlxtend), at_least=1)


def shapes(folder: Path | None) -> None:
    beside_peers("Other shapes of data", data.other_cases(folder))


def rules(folder: Path | None) -> None:
    heading(
        "Rules with one consequent", "Data, minimum count", "Rules", "sqlmine", "pyfim", "Ratio"
    )
    ratios = []
    for case in data.standard_cases(folder):
        ours = sqlmine(case, rules=True, max_consequent=1, min_confidence=0.5)
        # Count, support, confidence and lift. Just under 50%, for rules on the threshold.
        peer = pyfim(case, target="r", mode="o", conf=50 - 1e-9, zmin=2, report="ascl")
        agree(str(case), ours, peer)
        ratios.append(peer.seconds / ours.seconds)
        row(case, f"{ours.digest[0]:,}", ours, peer, ratios[-1])
    print()
    target("Geometric mean over pyfim", geometric_mean(ratios), at_least=4)


def pairs(_: Path | None) -> None:
    heading("Pairs", "Data, minimum count", "Pairs", "sqlmine", "fastapriori", "Self-join", "Ratio")
    ratios = []
    for count in (2, 5):
        ours, *peers = (
            measure(contender, data.complete_journey(), min_count=count)
            for contender in (
                contenders.sqlmine_pairs,
                contenders.fastapriori,
                contenders.self_join,
            )
        )
        agree("pairs", ours, *peers)
        ratios.append(fastest(*peers).seconds / ours.seconds)
        row(f"Complete Journey, {count}", f"{ours.digest[0]:,}", ours, *peers, ratios[-1])
    print()
    target("Worst case over the faster peer", min(ratios), at_least=2)
