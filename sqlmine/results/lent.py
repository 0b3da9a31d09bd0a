"""Itemsets that FP-Growth left in Arrow, handed to Python without a trip through the database."""

import numpy as np
import pyarrow as pa

from sqlmine.engines.base import Engine
from sqlmine.interrupts import map_in_threads
from sqlmine.workspace import Table


def lent_itemsets(engine: Engine, coded: pa.Table, dictionary: Table, baskets: int) -> pa.Table:
    """The same table as the itemsets view gives."""
    items = engine.arrow(engine.render("results/by_code", dictionary=dictionary))[0]
    items = items.combine_chunks()
    schema = pa.schema(
        {
            "items": pa.list_(pa.field("l", items.type)),
            "size": pa.int32(),
            "count": pa.int64(),
            "support": pa.float64(),
        }
    )

    def column(values: np.typing.NDArray[np.number], type_: pa.DataType) -> pa.Array:
        return pa.Array.from_buffers(type_, len(values), [None, pa.py_buffer(values)])

    def decode(batch: pa.RecordBatch) -> pa.RecordBatch:
        codes, counts = batch.columns
        lists = pa.ListArray.from_arrays(codes.offsets, items.take(codes.values), schema.types[0])
        sizes = column(np.diff(np.from_dlpack(codes.offsets)), pa.int32())
        supports = column(np.divide(np.from_dlpack(counts), baskets), pa.float64())
        return pa.record_batch([lists, sizes, counts, supports], schema)

    batches = coded.to_batches()
    return pa.Table.from_batches(map_in_threads(decode, batches, pa.cpu_count()), schema)
