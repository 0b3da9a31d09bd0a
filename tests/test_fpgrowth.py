"""The tree itself, and the machinery around the kernels."""

import gc
import platform
import shutil
from collections import Counter
from itertools import combinations

import numpy as np
import oracle
import pyarrow as pa
import pytest
import strategies
from helpers import (
    LONG,
    ROOT,
    TEXTBOOK,
    as_lines,
    create_lines,
    found,
    itemsets_of,
    rows,
    run_python,
)
from hypothesis import strategies as st

import sqlmine
from sqlmine.miners.fpgrowth import direct, growth, loading, miner, search, subsets
from sqlmine.miners.fpgrowth.loading import every_form
from sqlmine.miners.fpgrowth.scanning import scan
from sqlmine.miners.fpgrowth.tree import END, FIRST, SUPPORT, _climb
from sqlmine.rules import growing, in_memory

ORDER = ["I2", "I1", "I3", "I4", "I5"]


def textbook_lines():
    pairs = [(at, ORDER.index(i)) for at, items in enumerate(TEXTBOOK) for i in items if i in ORDER]
    return pa.record_batch(list(np.array(pairs, np.int32).T.copy()), ["basket", "item"])


def test_the_textbook_tree_and_the_conditional_pattern_base_of_i5():
    tree, *_ = every_form(scan([textbook_lines()], 23), np.arange(5))
    assert tree.header[:, SUPPORT].tolist() == [7, 6, 6, 2, 2]
    assert (tree.header[:, END] - tree.header[:, FIRST]).tolist() == [1, 2, 3, 2, 2]
    paths, items = np.empty(99, np.uint32), np.empty(99, np.uint32)
    size = _climb.py_func(tree.nodes, tree.nodes[slice(*tree.header[4, :2])], paths, items)
    counts = tree.counts[tree.header[4, FIRST] : tree.header[4, END]]
    base = {
        frozenset(ORDER[item] for item in items[:size][paths[:size] == path]): count
        for path, count in enumerate(counts)
    }
    assert base == {frozenset({"I2", "I1"}): 1, frozenset({"I2", "I1", "I3"}): 1}


def test_more_lines_than_were_counted_are_refused_rather_than_written_past_the_end():
    assert scan([textbook_lines()], 22) is None


# The constants that force each form of the first tree.
FORMS = {"tree": (9, 0), "bit sets": (0, 0), "rows": (0, 9)}


def force(monkeypatch, form):
    monkeypatch.setattr(loading, "MOST_NODES", FORMS[form][0])
    monkeypatch.setattr(loading, "LEAST_DENSITY", FORMS[form][1])
    monkeypatch.setattr(loading, "BLOCK_LINES", 100)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("steps", [1, 10**6], ids=["bit sets below", "trees below"])
def test_every_form_gives_the_itemsets_of_brute_force(duck, monkeypatch, form, steps):
    force(monkeypatch, form)
    monkeypatch.setattr(miner, "steps_per_vector", lambda: steps)

    @strategies.examples(duck, 25)
    def check(data):
        baskets = data.draw(strategies.baskets(sizes=[1, 65, 200, 700, 1500]))
        lines = as_lines(baskets)
        if data.draw(st.booleans()):
            lines = lines.take(np.random.default_rng(0).permutation(len(lines)))
        keys = data.draw(st.sampled_from(["basket", "basket * 99999999999", "'k' || basket"]))
        duck.create("given", lines)
        duck.sql(f"create or replace table lines as select {keys} as basket, item from given")
        asked = data.draw(strategies.questions(baskets)) | {"rules": False}
        result = sqlmine.mine("lines", duck.con, **LONG, **asked, algorithm="fpgrowth")
        assert itemsets_of(result) == oracle.mine(baskets, **asked)[0]


def test_baskets_that_became_rows_can_be_mined_again_at_a_lower_count(monkeypatch):
    force(monkeypatch, "rows")
    rng = np.random.default_rng(0)
    given = rng.integers(0, 40, (500, 9), np.int32)  # with repeats
    lines = pa.record_batch([np.arange(4500, dtype=np.int32) // 9, given.ravel()], ["b", "i"])
    baskets = scan([lines], 4500)
    for items in (5, 20, 40):
        tree = loading.build_tree(baskets, np.arange(items), False, 2)
        assert tree.header[:, SUPPORT].tolist() == [(given == i).any(1).sum() for i in range(items)]
        assert list(map(set, baskets.items.reshape(500, 9))) == list(map(set, given))


@pytest.mark.parametrize("kind", ["frequent", "maximal"])
def test_bit_sets_that_are_narrowed_again_and_again(kind):
    held = np.random.default_rng(0).random((70_000, 12)) < np.linspace(0.15, 0.9, 12)
    lines = pa.table(list(map(np.int32, np.nonzero(held))), ["basket", "item"])
    how = {"min_count": 30, "kind": kind, "rules": False, **LONG}
    assert itemsets_of(sqlmine.mine(lines, **how, algorithm="fpgrowth")) == itemsets_of(
        sqlmine.mine(lines, **how, algorithm="apriori")
    )


def test_rows_longer_than_a_vector(monkeypatch):
    force(monkeypatch, "rows")
    rng = np.random.default_rng(0)
    baskets = [np.flatnonzero(rng.random(70) < rng.random()).tolist() for _ in range(99)]
    result = sqlmine.mine(baskets, min_count=1, max_size=2, rules=False, algorithm="fpgrowth")
    pairs = Counter(pair for basket in baskets for pair in combinations(basket, 2))
    assert itemsets_of(result, lambda row: row["size"] == 2) == pairs


@pytest.mark.parametrize(
    "setting",
    [
        "alter table lines alter basket type varchar collate nocase",
        "set default_collation = nocase",
        "set arrow_large_buffer_size = true",
        "set arrow_output_version = '1.4'; set produce_arrow_string_view = true",
    ],
)
def test_both_miners_read_text_alike_under_any_setting(con, setting):
    con.execute("""create or replace table lines as
        from (values ('k', 'a'), ('K', 'A'), ('k', 'b'), ('l', 'a'), ('l', null))
        t(basket, item)""")
    con.execute(setting)
    how = {**LONG, "min_count": 1, "name": "shop", "replace": True}
    results = [
        found(sqlmine.mine("lines", con, **how, algorithm=a)) for a in ("apriori", "fpgrowth")
    ]
    assert results[0] == results[1]


@pytest.mark.parametrize(("threads", "form"), [(1, "tree"), (3, "rows"), (16, "bit sets")])
def test_pausing_dividing_and_enlarging_a_search_changes_nothing(con, monkeypatch, threads, form):
    force(monkeypatch, form)
    rng = np.random.default_rng(threads)
    baskets = [np.flatnonzero(rng.random(11) < 0.55).tolist() for _ in range(90)]
    create_lines(con, baskets)
    con.execute(f"set threads = {threads}")
    monkeypatch.setattr(search, "first_capacity", lambda _: 8)
    monkeypatch.setattr(search, "PAUSE_AFTER", 50)
    monkeypatch.setattr(search, "BATCH_ITEMSETS", 16)
    for kind in ("frequent", "closed", "maximal"):
        arguments = {"min_count": 3, "rules": False, "kind": kind}
        result = sqlmine.mine("lines", con, **LONG, **arguments, algorithm="fpgrowth")
        assert itemsets_of(result) == oracle.mine(baskets, **arguments)[0]


MINE = """
import sys, sqlmine
result = sqlmine.mine("datasets/textbook.csv", min_count=2, algorithm=sys.argv[1])
print(len(result.itemsets), "numba" in sys.modules)
"""


def test_a_small_job_does_not_import_numba():
    assert run_python(MINE, "auto") == "13 False\n"


def test_a_new_process_loads_the_kernels_from_the_cache():
    sqlmine.mine(TEXTBOOK, min_count=2, algorithm="fpgrowth")
    assert growth.grow.signatures
    hits = "from sqlmine.miners.fpgrowth.growth import grow\n"
    hits += "print(sum(grow.stats.cache_hits.values()))"
    assert run_python(MINE + hits, "fpgrowth") == "13 True\n1\n"


@pytest.mark.slow
def test_the_kernels_agree_with_brute_force_as_plain_python():
    """Without the compiler, an index out of bounds raises."""
    test = "tests/test_oracle.py::test_itemsets_and_rules_are_those_of_brute_force[duck-fpgrowth]"
    divided = (
        "tests/test_fpgrowth.py::"
        + test_pausing_dividing_and_enlarging_a_search_changes_nothing.__name__
    )
    code = "import pytest, sys; sys.exit(pytest.main(['-q', *sys.argv[1:]]))"
    assert "2 passed" in run_python(code, test, divided + "[3-rows]", NUMBA_DISABLE_JIT="1")


def copy_package(target):
    for folder in ("sqlmine", "sql"):
        shutil.copytree(ROOT / folder, target / folder, ignore=lambda *_: ["__pycache__"])


ONE_KERNEL = """
import resource, signal, sys
sys.path.insert(0, sys.argv[1])
from sqlmine.miners.fpgrowth.caller import call
if sys.argv[2:]:  # writes fail, as on a full disk
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
print(call(), sum(call.stats.cache_hits.values()))
"""


@pytest.mark.slow
def test_the_cache_follows_every_source_file_and_is_compiled_around_when_unusable(tmp_path):
    def write(name, decorator, body):
        imports = "from sqlmine.runtime.kernels.compiling import *\n"
        imports += "from .callee import callee\n" * (name == "call")
        file = "caller" if name == "call" else name
        (kernels / f"{file}.py").write_text(f"{imports}@{decorator}\ndef {name}(): return {body}")

    def run(*arguments):
        return run_python(ONE_KERNEL, tmp_path, *arguments, NUMBA_CACHE_DIR="").split()

    copy_package(tmp_path)
    kernels = tmp_path / "sqlmine/miners/fpgrowth"
    write("call", "kernel", "callee()")
    write("callee", "step", "1")
    assert [run("full disk"), run(), run()] == [["1", "0"], ["1", "0"], ["1", "1"]]
    write("callee", "step", "22")
    assert run() == ["22", "0"]
    [saved] = kernels.glob("__pycache__/call.*")
    saved.write_bytes(saved.read_bytes()[:-2000] + bytes(2000))
    assert [run(), run()] == [["22", "0"], ["22", "1"]]


@pytest.mark.slow
def test_it_runs_where_no_cache_folder_is_writable(tmp_path):
    copy_package(tmp_path)
    # A file where each folder would be stops root too, which permissions do not.
    blocked = tmp_path / "sqlmine/miners/fpgrowth/__pycache__"
    blocked.touch()
    code = f"import sys; sys.path.insert(0, {str(tmp_path)!r})\n{MINE}"
    folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    assert run_python(code, "fpgrowth", **folders) == "13 True\n"
    assert not list(tmp_path.rglob("*.kernel"))


@pytest.mark.slow
@pytest.mark.parametrize("cpu", ["generic", "haswell"])
def test_the_kernels_are_right_without_the_widest_vectors(cpu, tmp_path):
    if cpu != "generic" and platform.machine() not in ("x86_64", "AMD64"):
        pytest.skip("not an x86 machine")
    test = f"{__file__}::{test_every_form_gives_the_itemsets_of_brute_force.__name__}"
    code = "import pytest, sys; sys.exit(pytest.main(['-q', sys.argv[1]]))"
    target = {"NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": "" if cpu == "generic" else "+avx2"}
    assert "6 passed" in run_python(code, test, **target, NUMBA_CACHE_DIR=str(tmp_path))


def test_auto_changes_over_when_apriori_has_much_work_ahead():
    code = """
import sqlmine
lines = "select b, i from range(3000) x(b), range(24) y(i) where hash(b * 64 + i) % 4 > 0"
for algorithm in ("auto", "fpgrowth"):
    settings = {"min_count": 250, "rules": False, "algorithm": algorithm}
    print(sqlmine.mine(lines, basket="b", item="i", **settings).describe())
"""
    described = run_python(code).splitlines()
    assert described[:2] == described[2:]
    assert described[1].endswith("(fpgrowth)")


@pytest.mark.parametrize("name", [None, "shop"])
def test_rules_from_subsets_in_memory_are_those_of_brute_force(duck, monkeypatch, name):
    monkeypatch.setattr(in_memory, "LEAST_ITEMSETS", 1)
    monkeypatch.setattr(subsets, "_ROWS_AT_A_TIME", 7)

    @strategies.examples(duck, 40)
    def check(data):
        baskets = data.draw(strategies.baskets(sizes=[5, 65]))
        counts = oracle.all_counts(baskets)
        asked = data.draw(strategies.thresholds(counts, len(baskets)))
        asked["top_k"] = data.draw(st.sampled_from([None, 10]))
        how = {"algorithm": "fpgrowth", "name": name, "replace": True}
        result = sqlmine.mine(baskets, duck.con, **asked, **how)
        assert found(result) == oracle.mine(baskets, **asked)
        for row in rows(result.measures):
            sides = tuple(row["antecedent"]), tuple(row["consequent"])
            assert row["improvement"] == oracle.improvement(counts, len(baskets), *sides)


def test_rules_that_are_too_long_do_not_count_against_the_limit(monkeypatch):
    monkeypatch.setattr(in_memory, "LEAST_ITEMSETS", 1)
    monkeypatch.setattr(growing, "MAX_RESULTS", 1)
    asked = {"min_count": 1, "max_antecedent": 1, "max_consequent": 1, "max_results": 1500}
    assert len(sqlmine.mine([range(10)], **asked, algorithm="fpgrowth").rules) == 90


def test_a_basket_that_goes_on_in_the_next_batch_is_one_basket():
    lines = textbook_lines()
    baskets = scan([lines[at : at + 2] for at in range(0, 26, 2)], 23)
    assert np.diff(baskets.starts).tolist() == [3, 2, 2, 3, 2, 2, 2, 4, 3]


def test_baskets_that_begin_alike_only_at_first_do_not_become_a_tree():
    rng = np.random.default_rng(0)
    items = np.append(np.tile(np.arange(8), 5000), rng.integers(0, 2000, 400_000))
    lines = pa.record_batch(list(np.array([np.arange(440_000) // 8, items], np.int32)), ["b", "i"])
    assert len(loading.build_tree(scan([lines], 440_000), np.arange(2000), False, 1).rows)


def test_keys_that_are_too_long_for_the_memory_are_numbered_in_sql(con, monkeypatch):
    con.execute("""create or replace table lines as
        select repeat('k', 40) || n % 100000 as basket, 'item ' || n // 100000 as item
        from range(300000) t(n)""")
    monkeypatch.setattr(direct, "_TEXT_SHARE", 1e-6)
    monkeypatch.setattr(direct._Numbering, "unify", lambda *_: pytest.fail("read to its end"))
    result = sqlmine.mine("lines", con, **LONG, min_count=5, algorithm="fpgrowth")
    assert list(itemsets_of(result).values()) == [100_000] * 7


def test_text_items_with_no_key_at_all(con):
    con.execute("create or replace table lines as select null::varchar as basket, 'a' as item")
    with pytest.warns(UserWarning, match="0 baskets"):
        result = sqlmine.mine("lines", con, **LONG, min_count=1, algorithm="fpgrowth")
    assert not itemsets_of(result)


def test_a_dropped_result_lets_go_of_its_itemsets():
    result = sqlmine.mine([range(19)], min_count=1, rules=False, algorithm="fpgrowth")
    assert len(result.itemsets.to_arrow()) == 2**19 - 1
    held = pa.total_allocated_bytes()
    result.drop()
    gc.collect()
    assert held - pa.total_allocated_bytes() > 10**7
