"""The example project, run as its README says."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
import servers
from helpers import ROOT, rows

import sqlmine

ORDERS = ROOT / "datasets/synthetic_orders.csv"


@pytest.fixture
def dbt():
    return servers.program("dbt", "run: make .venv/dbt")


@pytest.mark.slow
@pytest.mark.parametrize("target", ["duckdb", "postgres"])
def test_the_example_project_gives_the_tables_of_mine_and_related(dbt, request, tmp_path, target):
    project = shutil.copytree(ROOT / "examples/dbt", tmp_path / "examples/dbt")
    (tmp_path / "datasets").symlink_to(ROOT / "datasets")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    env = os.environ | {"PATH": path}
    if target == "postgres":
        con = request.getfixturevalue("postgres").con
        env |= {"PGHOST": con.info.host, "PGUSER": con.info.user, "PGDATABASE": con.info.dbname}
    for command in (
        ["./write_models.sh", target],
        [dbt, "seed", "--select", "synthetic_orders", "--target", target],
        [dbt, "run", "--target", target],
    ):
        subprocess.run(command, cwd=project, env=env, check=True)
    if target == "duckdb":
        con = duckdb.connect(project / "shop.duckdb")

    def check(model, expected, *columns):
        got = con.execute(f"select {', '.join(columns)} from {model}").fetchall()
        wanted = [tuple(row[name] for name in columns) for row in rows(expected)]
        assert len(got) == len(wanted) > 0
        for ours, theirs in zip(sorted(got), sorted(wanted), strict=True):
            assert ours == (*theirs[:-1], pytest.approx(theirs[-1]))

    lines = duckdb.read_csv(str(ORDERS)).to_arrow_table()
    named = {"basket": "order_id", "item": "product_id", "label": "product"}
    rules = named | {"min_support": 0.02, "max_size": 3}
    by_store = sqlmine.mine(lines, **rules, by="store", values={"revenue": "price"})
    check("rules_by_store", by_store.rules, "store", "rule", "count", "revenue_sum")
    partners = sqlmine.related(lines, **named, across="category", n=3, min_count=10)
    check("bought_together", partners, "label", "rank", "related_label", "lift")
    first_day = max(lines["day"].to_pylist()).toordinal() - 89
    recent = lines.filter([day.toordinal() >= first_day for day in lines["day"].to_pylist()])
    assert 0 < len(recent) < len(lines)
    check("recent_rules", sqlmine.mine(recent, **rules).rules, "rule", "count", "lift")
