"""The ways of mining more than memory holds, forced on small data."""

import re

import numpy as np
import oracle
import pytest
from helpers import LONG, catalog, create_lines, found, itemsets_of

import sqlmine
from sqlmine.engines.workspace import Workspace
from sqlmine.miners import dictionary_route, partitions
from sqlmine.miners.contract import Goal
from sqlmine.miners.fpgrowth import dealing, shards

RNG = np.random.default_rng(0)
SHARES = np.linspace(0.7, 0.05, 9)
BASKETS = [np.flatnonzero(RNG.random(9) < SHARES).tolist() * 2 for _ in range(6000)]


@pytest.fixture(params=["basket", "basket * 1000"], ids=["keys close together", "scattered keys"])
def mine(con, monkeypatch, capsys, request):
    """Mines with room for a third of the lines, and gives the result and the steps it took."""
    monkeypatch.setattr(shards, "_MAX_LINES", 20_000)
    monkeypatch.setattr(dictionary_route, "_APRIORI_BYTES_PER_LINE", 10**9 // 20_000)

    def mine(baskets, **arguments):
        create_lines(con, baskets)
        keys = f"select {request.param} as basket, item from lines order by hash(item % 2), basket"
        con.execute(f"create or replace table lines as {keys}")
        result = sqlmine.mine("lines", con, **LONG, memory_limit="1GB", progress=True, **arguments)
        return result, capsys.readouterr().err

    return mine


def test_parts_of_the_baskets_add_up(mine, con, algorithm):
    result, steps = mine(BASKETS, min_count=400, algorithm=algorithm, name="shop")
    assert "Part 3 of 3" in steps
    assert found(result) == oracle.mine(BASKETS, min_count=400)
    result.drop()
    assert catalog(con) == [("main", "lines")]


@pytest.mark.parametrize(("bytes_per_line", "scans"), [(16, 1), (10**18, 3)])
def test_parts_are_read_in_one_scan_where_the_disk_has_room(
    mine, monkeypatch, caplog, bytes_per_line, scans
):
    monkeypatch.setattr(dealing, "_FREE_BYTES_PER_LINE", bytes_per_line)
    with caplog.at_level("DEBUG", "sqlmine.sql"):
        result, _ = mine(BASKETS, min_count=400, algorithm="fpgrowth")
    assert (
        len(re.findall("One row per line (that FP-Growth needs|of a source)", caplog.text)) == scans
    )
    assert found(result) == oracle.mine(BASKETS, min_count=400)


def test_parts_that_differ_are_given_up_rather_than_trusted(mine, algorithm):
    baskets = [[*basket, 20, 21] if at % 12 == 0 else basket for at, basket in enumerate(BASKETS)]
    result, steps = mine(baskets, min_count=400, algorithm=algorithm)
    assert "Part 3 of 3" in steps
    assert found(result) == oracle.mine(baskets, min_count=400)


def test_keys_that_nearly_all_fall_in_one_part(mine):
    spaced = [basket for some in BASKETS for basket in (some or [0], [], [])]
    result, _ = mine(spaced, min_count=400, rules=False, algorithm="fpgrowth")
    assert itemsets_of(result) == oracle.mine(spaced, min_count=400)[0]


def test_max_results_is_exact_across_parts(mine, algorithm):
    needed = len(oracle.mine(BASKETS, min_count=400)[0])
    arguments = {"min_count": 400, "rules": False, "algorithm": algorithm}
    assert len(mine(BASKETS, max_results=needed, **arguments)[0].itemsets) == needed
    for limit in (needed - 1, 2):
        with pytest.raises(sqlmine.TooManyResults, match="at least 400 "):
            mine(BASKETS, max_results=limit, **arguments)


def test_a_low_threshold_is_sharded_by_item(mine, monkeypatch):
    trees, build = [], shards.build_tree
    monkeypatch.setattr(shards, "build_tree", lambda *a: trees.append(len(a[0].items)) or build(*a))
    assert partitions.count_parts(10**6, 10**5, Goal(5, 10**5, None, 1)) == 1
    result, _ = mine(BASKETS, min_count=5, algorithm="fpgrowth")
    assert len(trees) > 2
    assert max(trees) <= 20_001
    assert found(result) == oracle.mine(BASKETS, min_count=5)


@pytest.mark.parametrize("kind", ["closed", "maximal"])
def test_closed_and_maximal_itemsets_across_shards(mine, kind):
    arguments = {"min_count": 5, "kind": kind, "rules": False}
    result, _ = mine(BASKETS, **arguments, algorithm="fpgrowth")
    assert found(result) == oracle.mine(BASKETS, **arguments)


def test_an_item_whose_shard_does_not_fit_is_refused_with_a_remedy(mine):
    with pytest.raises(sqlmine.SqlmineError, match='algorithm="apriori"'):
        mine([[1, 2, 3, 4]] * 6000, min_count=5, algorithm="fpgrowth")


def test_itemsets_are_streamed_into_a_table(con, monkeypatch):
    create_lines(con, [list(range(18)), [0, 1]])
    appended, append = [], Workspace.store_select
    monkeypatch.setattr(Workspace, "store_select", lambda *a: appended.append(a[1]) or append(*a))
    arguments = {"min_count": 1, "rules": False, "algorithm": "fpgrowth", "memory_limit": "2MB"}
    counts = itemsets_of(sqlmine.mine("lines", con, **LONG, **arguments))
    assert appended == ["itemsets"]
    assert counts == oracle.all_counts([range(18), [0, 1]])


def test_memory_limit_is_set_only_on_a_database_that_sqlmine_opens(con):
    def limit(con):
        return con.sql("select current_setting('memory_limit')").fetchall()[0][0]

    before = limit(con)
    assert limit(sqlmine.mine([[1]], min_count=1, memory_limit="512 MiB").con) == "512.0 MiB"
    assert limit(sqlmine.mine([[1]], con, min_count=1, memory_limit="512 MiB").con) == before
    with pytest.raises(sqlmine.UsageError, match=r"such as .2GB.*lots"):
        sqlmine.mine([[1]], min_count=1, memory_limit="lots")


def test_apriori_makes_no_lists_of_a_long_basket(con):
    con.execute("""set memory_limit = '200MB'; set threads = 1;
        create or replace table lines as
        select n // 3 as basket, n % 10000 as item from range(30000) t(n)
        union all select 10000, n from range(10000) t(n)""")
    how = {"min_count": 2, "max_size": 1, "rules": False, "algorithm": "apriori"}
    assert len(sqlmine.mine("lines", con, **LONG, **how).itemsets) == 10_000
