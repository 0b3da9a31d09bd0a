import duckdb
import pyarrow as pa
import pyarrow.csv
import pytest
from helpers import ROOT, rows

import sqlmine
from datasets.generate import PLANTED, order_lines


@pytest.mark.parametrize(("name", "customers"), [("orders", 0), ("customers", 151)])
def test_the_samples_are_what_the_generator_makes(name, customers):
    sample = pyarrow.csv.read_csv(ROOT / f"datasets/synthetic_{name}.csv")
    made = pa.concat_tables(order_lines(1500, customers=customers))
    assert sample.to_pylist() == made.to_pylist()


def test_the_planted_patterns_have_the_highest_lift():
    con = duckdb.connect()
    con.register("orders", pa.concat_tables(order_lines(20_000, products=500, seed=3)))
    result = sqlmine.mine("orders", con, basket="order_id", item="product", min_support=0.01)
    strong = {
        frozenset(r["antecedent"] + r["consequent"]) for r in rows(result.rules) if r["lift"] > 5
    }
    assert {frozenset(pattern) for pattern in PLANTED} <= strong
