"""Itemsets and rules, beside pyfim, rusket and mlxtend."""

from functools import cache
from pathlib import Path
from statistics import geometric_mean

from benchmarks import contenders, data, older_python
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
    arguments |= {"source": case.table} if case.table.suffix == ".csv" else {}
    return measure(contenders.sqlmine_, case.table, min_count=case.min_count, **arguments)


def pyfim_rule_options(confidence: float) -> dict[str, object]:
    """Count, support, confidence and lift. Just under the confidence, for rules that lie on it."""
    return {
        "target": "r",
        "mode": "o",
        "conf": 100 * confidence - 1e-9,
        "zmin": 2,
        "report": "ascl",
    }


def beside_peers(title: str, cases: list[Case], mean: float, worst: float = 0) -> None:
    heading(title, "Data, minimum count", "Itemsets", "sqlmine", "pyfim", "rusket", "Ratio")
    ratios = []
    for case in cases:
        ours, fim = sqlmine(case), pyfim(case)
        rusket = measure(contenders.rusket, case.table, timeout=15, min_count=case.min_count)
        agree(str(case), ours, fim, rusket)
        peer = fastest(fim, rusket)
        ratios.append(peer.seconds / ours.seconds)
        row(case, f"{ours.digest[0]:,}", ours, fim, rusket, ratios[-1])
    print()
    target("Geometric mean over the fastest peer", geometric_mean(ratios), at_least=mean)
    if worst:
        target("Worst case", min(ratios), at_least=worst)


def hard(folder: Path | None) -> None:
    beside_peers("Hard jobs", data.hard_cases(folder), mean=12, worst=6)


def text(folder: Path | None) -> None:
    cases = data.hard_cases(folder, as_integers=False)[1:6]
    beside_peers("Hard jobs, with their own text and ids", cases, mean=5)
    lines = data.generated(10**7)
    csv = Case("10M generated rows", data.as_csv(lines.stem, f"from '{lines}'"), 100)
    beside_peers("A CSV of numbers", [csv], mean=5)


def medium(_: Path | None) -> None:
    beside_peers("Millions of lines", data.medium_cases(), mean=10)


def itemsets(folder: Path | None) -> None:
    beside_peers("All itemsets", data.standard_cases(folder), mean=3)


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
        ratio = peer.seconds / ours.seconds
        ratios += [ratio] if peer.seconds > 0.1 else []
        row(case, ours, peer, f"{ratio:.2f}x", timings[-1] if case.sparse else "")
    print()
    target("Geometric mean where pyfim takes over 0.1 s", geometric_mean(ratios), at_least=1.25)
    target("Worst of those cases", min(ratios), at_least=0.6)
    if over_mlxtend:
        target("Worst sparse case over mlxtend's FP-Growth", min(over_mlxtend), at_least=1)


def shapes(folder: Path | None) -> None:
    beside_peers("Other shapes of data", data.other_cases(folder), mean=5)


def rules(folder: Path | None) -> None:
    heading(
        "Rules with one consequent", "Data, minimum count", "Rules", "sqlmine", "pyfim", "Ratio"
    )
    ratios = []
    for case in data.standard_cases(folder):
        ours = sqlmine(case, rules=True, max_consequent=1, min_confidence=0.5)
        peer = pyfim(case, **pyfim_rule_options(0.5))
        agree(str(case), ours, peer)
        ratios.append(peer.seconds / ours.seconds)
        row(case, f"{ours.digest[0]:,}", ours, peer, ratios[-1])
    print()
    target("Geometric mean over pyfim", geometric_mean(ratios), at_least=4)


def pairs(_: Path | None) -> None:
    if not older_python.PYTHON.exists():
        print("\nPairs are skipped. With Python 3.13 installed, run: make .venv/fastapriori")
        return
    heading("Pairs", "Data, minimum count", "Pairs", "sqlmine", "fastapriori", "Self-join", "Ratio")
    ratios = []
    for count in (2, 5):
        table = data.complete_journey()
        ours = measure(contenders.sqlmine_pairs, table, min_count=count)
        peers = (
            older_python.fastapriori(table, count),
            measure(contenders.self_join, table, min_count=count),
        )
        agree("pairs", ours, *peers)
        ratios.append(fastest(*peers).seconds / ours.seconds)
        row(f"Complete Journey, {count}", f"{ours.digest[0]:,}", ours, *peers, ratios[-1])
    print()
    target("Worst case over the faster peer", min(ratios), at_least=3)
