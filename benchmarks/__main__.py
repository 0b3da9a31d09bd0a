"""python -m benchmarks [--fimi FOLDER] [SUITE ...]"""

import argparse
import os
import platform
from importlib.metadata import version
from pathlib import Path

from benchmarks import (
    business,
    clickhouse,
    contenders,
    first_answer,
    interfaces,
    over_time,
    questions,
    reading,
    scale,
    spark,
    speed,
    stored,
    warehouses,
)

SUITES = {
    suite.__name__: suite
    for suite in (
        *(speed.hard, speed.medium, speed.text, stored.stored),
        *(speed.itemsets, speed.shapes, speed.rules, speed.apriori, speed.pairs),
        *(first_answer.default, interfaces.startup, interfaces.auto, interfaces.views),
        *(reading.files, reading.onehot, reading.layouts),
        *(questions.top_k, questions.kinds, questions.consequent),
        *(questions.significance, questions.related),
        *(business.segments, business.default_segments, business.recounting, business.recommend),
        *(over_time.click_streams, over_time.journey_sequences, over_time.after),
        *(over_time.trend, over_time.more_customers),
        *(warehouses.postgres, warehouses.postgres_apriori, warehouses.drivers),
        *(clickhouse.clickhouse, clickhouse.clickhouse_apriori),
        *(spark.spark, spark.spark_large, spark.spark_small, spark.shards),
        *(scale.limits, scale.large, scale.beyond_memory),
    )
}
QUICK = ("stored", "default", "startup")  # under five minutes


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument(
        "suites", nargs="*", help=f"quick, or by default all of {', '.join(SUITES)}"
    )
    parser.add_argument("--fimi", type=Path, help="a folder of FIMI files; default: generated data")
    arguments = parser.parse_args()
    if arguments.suites == ["quick"]:
        arguments.suites = QUICK
    if unknown := set(arguments.suites) - set(SUITES):
        parser.error(f"no suite {min(unknown)}; choose from {', '.join(SUITES)}")
    packages = ", ".join(f"{p} {version(p)}" for p in ("duckdb", "numba", "pyfim", "rusket"))
    print(f"{os.cpu_count()} cores, {platform.machine()}, {packages}")
    contenders.load_kernels(with_rules=True)
    for name in arguments.suites or SUITES:
        SUITES[name](arguments.fimi)


if __name__ == "__main__":
    main()
