import os
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest

ROOT = Path(__file__).parent.parent
TEXTBOOK = [line.split(",") for line in (ROOT / "datasets/textbook.csv").read_text().split()]
LONG = {"basket": "basket", "item": "item"}
EVENTS = {"customer": "who", "time": "at", "item": "item"}
REFERENCE = Path(os.environ.get("SQLMINE_REFERENCE", ROOT.parent / "shared"))

needs_reference = pytest.mark.skipif(
    not (REFERENCE / "expected").is_dir(),
    reason="the public data sets are absent; SQLMINE_REFERENCE names their folder",
)


def as_flags(arguments):
    def spelled(name, value):
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            return [f"--{flag}" if value else f"--no-{flag}"]
        return [f"--{flag}", value]

    return [
        part
        for name, given in arguments.items()
        for value in (given if isinstance(given, list) else [given])
        for part in spelled(name, value)
    ]


def item_counts(result):
    return {str(items[0]): n for items, n in itemsets_of(result).items() if len(items) == 1}


def rows(handle):
    return handle.to_arrow().to_pylist()


def rounded(handle):
    """Engines add floats in different orders."""
    return [
        {name: f"{cell:.9g}" if isinstance(cell, float) else cell for name, cell in row.items()}
        for row in rows(handle)
    ]


def summary(result):
    [row] = rows(result.summary)
    return row


def itemsets_of(result, chosen=bool):
    found = list(filter(chosen, rows(result.itemsets)))
    counts = {tuple(row["items"]): row["count"] for row in found}
    assert len(counts) == len(found)
    return counts


def rules_of(result, chosen=bool):
    found = list(filter(chosen, rows(result.rules)))
    counts = {
        (tuple(row["antecedent"]), tuple(row["consequent"])): (
            row["count"],
            row["antecedent_count"],
            row["consequent_count"],
        )
        for row in found
    }
    assert len(counts) == len(found)
    return counts


def found(result, chosen=bool):
    return itemsets_of(result, chosen), rules_of(result, chosen)


def segments_of(result, shops):
    return {shop: found(result, lambda row, shop=shop: row["shop"] == shop) for shop in shops}


def as_lines(baskets, **columns):
    """A table of basket and item, and of further columns that have a value for each basket."""
    pairs = [(at, item) for at, basket in enumerate(baskets) for item in basket or [None]]
    further = {name: [values[at] for at, _ in pairs] for name, values in columns.items()}
    return pa.table(dict(zip(LONG, zip(*pairs, strict=True), strict=True)) | further)


def create_lines(con, baskets, name="lines"):
    con.register("pairs", as_lines(baskets))
    con.execute(f"create or replace table {name} as from pairs")
    con.unregister("pairs")


def catalog(con):
    return sorted(
        con.sql("select table_schema, table_name from information_schema.tables").fetchall()
    )


def run_python(code, *arguments, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        cwd=ROOT,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
