"""The tree itself, and the machinery around the kernels."""

import shutil

import numpy as np
import oracle
import pyarrow as pa
import pytest
from helpers import LONG, ROOT, TEXTBOOK, create_lines, itemsets_of, run_python

import sqlmine
from sqlmine.miners.fpgrowth import growth, search
from sqlmine.miners.fpgrowth.loading import build_tree, second_scan
from sqlmine.miners.fpgrowth.tree import END, FIRST, SUPPORT, pattern_base

ORDER = ["I2", "I1", "I3", "I4", "I5"]


def textbook_paths(lines):
    pairs = [(at, ORDER.index(i)) for at, items in enumerate(TEXTBOOK) for i in items if i in ORDER]
    batch = pa.record_batch(list(np.array(pairs, np.int32).T), ["basket", "item"])
    return second_scan([batch], len(TEXTBOOK), np.arange(5), np.array(lines), 5)


def test_the_textbook_tree_and_the_conditional_pattern_base_of_i5():
    tree = build_tree(textbook_paths([7, 6, 6, 2, 2]), np.arange(5))
    assert tree.header[:, SUPPORT].tolist() == [7, 6, 6, 2, 2]
    assert (tree.header[:, END] - tree.header[:, FIRST]).tolist() == [1, 2, 3, 2, 2]
    paths, items = np.empty(99, np.uint32), np.empty(99, np.uint32)
    size = pattern_base.py_func(tree, 4, paths, items)
    counts = tree.counts[tree.header[4, FIRST] : tree.header[4, END]]
    base = {
        frozenset(ORDER[item] for item in items[:size][paths[:size] == path]): count
        for path, count in enumerate(counts)
    }
    assert base == {frozenset({"I2", "I1"}): 1, frozenset({"I2", "I1", "I3"}): 1}


def test_more_lines_than_were_counted_are_refused_rather_than_written_past_the_end():
    with pytest.raises(sqlmine.SqlmineError, match="source changed"):
        textbook_paths([7, 6, 6, 2, 1])


@pytest.mark.parametrize("threads", [1, 3, 16])
def test_pausing_dividing_and_enlarging_a_search_changes_nothing(con, monkeypatch, threads):
    rng = np.random.default_rng(threads)
    baskets = [np.flatnonzero(rng.random(11) < 0.55).tolist() for _ in range(90)]
    create_lines(con, baskets)
    con.execute(f"set threads = {threads}")
    monkeypatch.setattr(search, "FIRST_CAPACITY", 8)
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


def test_the_kernels_agree_with_brute_force_as_plain_python():
    """Without the compiler, an index out of bounds raises."""
    test = "tests/test_oracle.py::test_itemsets_and_rules_are_those_of_brute_force[duck-fpgrowth]"
    divided = (
        "tests/test_fpgrowth.py::"
        + test_pausing_dividing_and_enlarging_a_search_changes_nothing.__name__
    )
    code = "import pytest, sys; sys.exit(pytest.main(['-q', *sys.argv[1:]]))"
    assert "2 passed" in run_python(code, test, divided + "[3]", NUMBA_DISABLE_JIT="1")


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
        imports = "from .compiling import *\n" + "from .callee import callee\n" * (name == "call")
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
