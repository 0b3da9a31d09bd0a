"""The rules as columns of small integers, from which scripts/data.js works out every measure."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sqlmine.output.report.excerpt import Excerpt
from sqlmine.runtime.arrays import as_arrow, numbers

_SPARE_ITEMS = 10_000  # with no rule in the file, so that the page can say why
_CENTS = 100

Columns = dict[str, Any]


def packed(excerpt: Excerpt, rules: pa.Table) -> Columns:
    """A rule is the places of its two sides, and a side those of its items."""
    features = excerpt.result.features
    side_of, sides = _sides(rules)
    codes = pc.list_flatten(sides["codes"])
    items = _items(excerpt.items, codes)
    right, left = side_of.reshape(2, -1)
    order = np.argsort(left, kind="stable")  # so that each is a small step from the one before
    rules = rules.take(as_arrow(order))
    return {
        "items": _item_columns(items),
        "sides": {
            "size": pc.list_value_length(sides["codes"]).to_pylist(),
            "items": pc.index_in(codes, items["code"].cast(codes.type)).to_pylist(),
            "count": sides["count"].to_pylist(),
        },
        "rules": {
            "left_step": np.diff(left[order], prepend=0).tolist(),
            "right": right[order].tolist(),
            "count": rules["count"].to_pylist(),
            "customers": rules["customers"].to_pylist() if features.customer else None,
        },
        "sums": [
            {
                "name": name,
                "whole": _cents(rules[column]),
                "right": _cents(rules[f"{column}_consequent"]),
            }
            for name, column in zip(features.sums, features.value_columns, strict=True)
        ],
    }


def _sides(rules: pa.Table) -> tuple[Any, pa.Table]:
    """The place of each consequent and then of each antecedent, and the distinct sides."""
    both = pa.concat_tables(
        rules.select([f"{side}_id", side, f"{side}_count"]).rename_columns(["id", "codes", "count"])
        for side in ("consequent", "antecedent")
    )
    # In the order of their first use, which gives the consequents the short numbers.
    places = both["id"].combine_chunks().dictionary_encode().indices.to_numpy()
    return places, both.take(as_arrow(np.unique(places, return_index=True)[1]))


def _items(items: pa.Table, used_codes: pa.ChunkedArray) -> pa.Table:
    """Those of the rules, and the commonest others."""
    is_used = np.isin(numbers(items, "code"), pc.unique(used_codes).to_numpy())
    order = np.lexsort([-numbers(items, "count"), ~is_used])
    return items.take(as_arrow(order[: np.count_nonzero(is_used) + _SPARE_ITEMS]))


def _item_columns(items: pa.Table) -> Columns:
    """An item has a row in each segment, and its id and name only once."""
    ids = items["id"].combine_chunks().dictionary_encode()
    first = np.unique(ids.indices.to_numpy(), return_index=True)[1]
    names = items["name"].take(as_arrow(first)).to_pylist()
    distinct = ids.dictionary.to_pylist()
    return {
        **items.select(["code", "segment", "count", "on_left", "on_right"]).to_pydict(),
        "product": ids.indices.to_pylist(),
        "ids": distinct,
        "names": None if names == distinct else names,
    }


def _cents(amounts: pa.ChunkedArray) -> list[int | None]:
    """None where a sum is not known, or not finite."""
    cents = np.rint(amounts.cast(pa.float64()).to_numpy() * _CENTS)
    is_unknown = ~(np.abs(cents) < 2**63)
    return list(
        pa.array(np.where(is_unknown, 0, cents).astype(np.int64), mask=is_unknown).to_pylist()
    )
