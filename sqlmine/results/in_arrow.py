"""Itemsets that FP-Growth left in Arrow, handed to Python without a trip through the database."""

import numpy as np
import pyarrow as pa

from sqlmine.engines.base import Engine
from sqlmine.rules.selection import Itemsets
from sqlmine.runtime.arrays import as_arrow, as_numpy, pooled
from sqlmine.runtime.threads import map_in_threads


def itemsets_in_arrow(engine: Engine, found: Itemsets, baskets: int) -> pa.Table:
    """The same table as the itemsets view gives."""
    coded, dictionary = found.table.arrow, found.dictionary
    assert coded is not None
    by_code = dictionary.arrow or engine.arrow(
        engine.render("results/by_code", dictionary=dictionary)
    )
    items = by_code["item"].combine_chunks()
    own_codes = items.equals(as_arrow(np.arange(1, len(items) + 1, dtype=np.int32)))
    items = pa.concat_arrays([items[:1], items])  # codes start at 1
    schema = pa.schema(
        {
            "items": pa.list_(pa.field("l", items.type)),
            "size": pa.int32(),
            "count": pa.int64(),
            "support": pa.float64(),
        }
    )

    def decode(batch: pa.RecordBatch) -> pa.RecordBatch:
        codes, counts = batch.columns
        values = codes.values if own_codes else items.take(codes.values)
        lists = pa.ListArray.from_arrays(codes.offsets, values, schema.types[0])
        offsets, rows = as_numpy(codes.offsets, np.int32), len(batch)
        sizes = np.subtract(offsets[1:], offsets[:-1], out=pooled(rows, np.int32))
        supports = np.divide(as_numpy(counts, np.int64), baskets, out=pooled(rows, np.float64))
        return pa.record_batch([lists, as_arrow(sizes), counts, as_arrow(supports)], schema)

    batches = coded.to_batches()
    return pa.Table.from_batches(map_in_threads(decode, batches, pa.cpu_count()), schema)
