"""A result as mlxtend's frames, for code that was written for them."""

from typing import TYPE_CHECKING

from sqlmine.engines.base import Engine
from sqlmine.results.handle import Handle, as_pandas, require
from sqlmine.results.parts import Contents
from sqlmine.results.stored import view_select

if TYPE_CHECKING:
    import pandas
    import pyarrow


def mlxtend_frames(
    engine: Engine, result: Contents, itemsets: Handle
) -> "tuple[pandas.DataFrame, pandas.DataFrame]":
    require("pandas")
    features, rules = result.features, result.parts["rules"]
    if result.selection and result.selection.rules:  # mlxtend has no improvement to pay for
        rules = f"(select *, 0 as simpler_confidence from {rules} as rules)"
    measures = view_select(engine, "measures", {"rules": rules}, features)
    select = engine.render("results/mlxtend", measures=f"(\n{measures}\n)", features=features)
    found = itemsets.to_arrow().select([*features.by, "support", "items"])
    return (
        _frame(found.rename_columns({"items": "itemsets"}), ["itemsets"]),
        _frame(engine.arrow(select), ["antecedents", "consequents"]),
    )


def _frame(table: "pyarrow.Table", sets: list[str]) -> "pandas.DataFrame":
    frame = as_pandas(table.drop_columns(sets))
    for name in sets:
        frame.insert(
            table.column_names.index(name), name, [*map(frozenset, table[name].to_pylist())]
        )
    return frame
