"""Each miner's best route from the DuckDB table `lines` (basket, item) to results in memory.

Digests are (itemsets or rules, the sum of their counts, the sum of their sizes).
"""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

Steps = Iterator[Any]


def load_kernels(with_rules: bool = False) -> None:
    import sqlmine

    if with_rules:  # enough itemsets for the kernels that look up their subsets
        how = {"min_count": 1, "max_consequent": 1, "algorithm": "fpgrowth", "progress": False}
        sqlmine.mine([range(15)], **how, name="warm").close()
        # And enough lines, in baskets of different sizes, for those that find the holders.
        uneven = "select n // (1 + n % 9) as basket, n % 7 as item from range(200000) as lines(n)"
        sqlmine.mine(uneven, basket="basket", item="item", **how, name="warm").close()
    one_line = "select 1 as basket, 1 as item"
    sqlmine.mine(one_line, basket="basket", item="item", min_count=1, algorithm="fpgrowth").close()


def sqlmine_(con: Any, source: object = "lines", warm: bool = True, **arguments: Any) -> Steps:
    import sqlmine

    if warm and arguments.get("algorithm") != "apriori":
        load_kernels(with_rules=arguments.get("rules", False))
    arguments = {"basket": "basket", "item": "item", "rules": False, **arguments}
    yield
    result = sqlmine.mine(source, con, progress=False, **arguments)
    try:
        table = (result.rules if arguments["rules"] else result.itemsets).to_arrow()
        yield
        sides = ["antecedent", "consequent"] if arguments["rules"] else ["items"]
        yield len(table), _sum(table["count"]), sum(_sizes(table[side]) for side in sides)
    finally:
        result.drop()


def pyfim(con: Any, min_count: int, algorithm: str, **options: Any) -> Steps:
    import fim

    yield
    baskets = con.sql("select list(item) from lines group by basket").to_arrow_table()[0]
    baskets = baskets.to_pylist()
    started = time.perf_counter()
    found = getattr(fim, algorithm)(baskets, supp=-min_count, **options)
    yield time.perf_counter() - started
    if options.get("target") == "r":
        found = [(left, count) for right, left, count, *_ in found if left]
        yield len(found), sum(n for _, n in found), sum(len(left) + 1 for left, _ in found)
    # pyfim leaves out the itemsets of items that are in every basket.
    everywhere = set.intersection(*map(set, baskets))
    if everywhere and "target" not in options:
        found += [(items, len(baskets)) for items in _subsets(everywhere)]
    elif everywhere and options["target"] == "c":
        found.append((everywhere, len(baskets)))
    yield len(found), sum(n for _, n in found), sum(len(items) for items, _ in found)


def rusket(con: Any, min_count: int) -> Steps:
    import rusket
    import scipy.sparse  # noqa: F401  (imported before the clock starts)

    yield
    matrix = _matrix(con)
    started = time.perf_counter()
    # Half a basket lower: rusket and mlxtend lose itemsets that lie exactly on the threshold.
    found = rusket.mine(matrix, (min_count - 0.5) / matrix.shape[0], use_colnames=False)
    yield time.perf_counter() - started
    yield len(found), _counts(found, matrix), _sizes(pa.array(found["itemsets"]))


def mlxtend(con: Any, min_count: int) -> Steps:
    import pandas
    from mlxtend.frequent_patterns import fpgrowth

    yield
    matrix = _matrix(con)
    frame = pandas.DataFrame(matrix[:, matrix.getnnz(axis=0) >= min_count].toarray())
    found = fpgrowth(frame, (min_count - 0.5) / len(frame))
    yield
    yield len(found), _counts(found, matrix), sum(map(len, found["itemsets"]))


def _matrix(con: Any) -> Any:
    """The sparse one-hot matrix, which is by far rusket's quickest input."""
    from scipy.sparse import csr_matrix

    def numbers(column: pa.ChunkedArray) -> Any:
        if pa.types.is_integer(column.type) and pc.max(column).as_py() <= len(column):
            return column.to_numpy()
        return column.dictionary_encode().combine_chunks().indices.to_numpy()

    baskets, items = map(numbers, con.sql("select basket, item from lines").to_arrow_table())
    return csr_matrix((np.ones(len(items), bool), (baskets, items)))


def _subsets(items: set[Any]) -> list[list[Any]]:
    chosen = range(1, 2 ** len(items))
    return [[x for at, x in enumerate(items) if bits >> at & 1] for bits in chosen]


def _counts(found: Any, matrix: Any) -> int:
    return int(np.rint(found["support"].to_numpy() * matrix.shape[0]).sum())


def _sum(column: pa.ChunkedArray) -> int:
    return int(pc.sum(column).as_py() or 0)


def _sizes(lists: pa.ChunkedArray) -> int:
    return _sum(pc.list_value_length(lists))


def self_join(con: Any, min_count: int) -> Steps:
    """Frequent pairs, as an analyst would write them."""
    yield
    pairs = con.sql(f"""
        with distinct_lines as (select distinct basket, item from lines),
        frequent as (
            from distinct_lines
            where item in (
                select item from distinct_lines group by item having count(*) >= {min_count}
            )
        )
        select a.item, b.item as other, count(*) as count
        from frequent as a join frequent as b on a.basket = b.basket and a.item < b.item
        group by all having count(*) >= {min_count}""").to_arrow_table()
    yield
    yield len(pairs), _sum(pairs["count"])


def fastapriori(con: Any, min_count: int) -> Steps:
    from fastapriori import find_associations

    [(baskets,)] = con.sql("select count(distinct basket) from lines").fetchall()
    yield
    frame = con.sql("from lines").df()
    support = (min_count - 0.5) / baskets
    found = find_associations(frame, "basket", "item", min_support=support, sorted_by=None)
    yield
    yield len(found) // 2, int(found["instances"].sum()) // 2  # it gives each pair both ways


def sqlmine_pairs(con: Any, min_count: int) -> Steps:
    import sqlmine

    load_kernels()
    yield
    arguments = {"basket": "basket", "item": "item", "max_size": 2, "rules": False}
    result = sqlmine.mine("lines", con, min_count=min_count, progress=False, **arguments)
    table = result.itemsets.to_arrow()
    yield
    pairs = table.filter(pc.field("size") == 2)
    yield len(pairs), _sum(pairs["count"])
