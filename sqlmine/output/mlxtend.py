"""A result as mlxtend's frames, for code that was written for them."""

lazy import pandas
lazy import pyarrow

from sqlmine.engines.base import Engine
from sqlmine.output.frames import as_pandas
from sqlmine.results.contents import Contents
from sqlmine.results.layouts import view_select


def mlxtend_frames(
    engine: Engine, result: Contents, itemsets: pyarrow.Table
) -> tuple[pandas.DataFrame, pandas.DataFrame]:
    features, tables = result.features, result.parts._asdict()
    measures = view_select(engine, "measures", tables, features, with_improvement=False)
    select = engine.render("output/mlxtend", measures=f"(\n{measures}\n)", features=features)
    found = itemsets.select([*features.by, "support", "items"])
    return (
        _frame(found.rename_columns({"items": "itemsets"}), ["itemsets"]),
        _frame(engine.arrow(select), ["antecedents", "consequents"]),
    )


def _frame(table: pyarrow.Table, sets: list[str]) -> pandas.DataFrame:
    frame = as_pandas(table.drop_columns(sets))
    for name in sets:
        frame.insert(
            table.column_names.index(name), name, [*map(frozenset, table[name].to_pylist())]
        )
    return frame
