"""Finds the pairs of items that are expected together often, whether or not they ever meet."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from sqlmine.runtime.arrays import as_arrow, numbers

_BLOCK_CELLS = 1 << 22
_ROUNDING = 1e-4  # of single precision, with room to spare


def expected_pairs(
    profiles: pa.Table, min_count: int, surprise: float, asked: list[int] | None
) -> Iterator[pa.Table]:
    """Tables of (code, partner), with all whose expected count may reach `min_count`, and is so
    high that never to meet could have a chance of exp(-surprise) or less.

    `profiles` has rows of (id, group_id, baskets, count, chance). A pair's bound is the sum, over
    the strata, of the item's count times the partner's chance: a product of two matrices.
    """
    codes, row = np.unique(numbers(profiles, "id"), return_inverse=True)
    strata, column = np.unique(numbers(profiles, "group_id"), return_inverse=True)
    counts, chances = np.zeros((2, len(codes), len(strata)), np.float32)
    # Scaled against each other, which leaves the product and makes their lengths a tight bound.
    scale = np.sqrt(numbers(profiles, "baskets"))
    counts[row, column] = numbers(profiles, "count") / scale
    chances[row, column] = numbers(profiles, "chance") * scale
    own, baskets = (np.bincount(row, numbers(profiles, name)) for name in ("count", "baskets"))
    least = np.maximum(own * (1 - own / baskets) * -np.expm1(-surprise / own) - 1, min_count)
    counts /= least[:, None] * (1 - _ROUNDING)  # so that a product of 1 is enough for every item
    own_length, other_length = (np.linalg.norm(matrix, axis=1) for matrix in (counts, chances))
    items, others = np.argsort(-own_length), np.argsort(-other_length)
    items = items[np.isin(codes[items], asked)] if asked else items
    chances, step = chances[others], max(_BLOCK_CELLS // max(len(codes), 1), 1)
    yield pa.table({name: as_arrow(codes[:0]) for name in ("code", "partner")})
    for start in range(0, len(items), step):
        block = items[start : start + step]
        within_reach = np.count_nonzero(own_length[block[0]] * other_length >= 1)
        item, other = np.nonzero(counts[block] @ chances[:within_reach].T >= 1)
        item, other = codes[block[item]], codes[others[other]]
        differ = item != other
        yield pa.table({"code": as_arrow(item[differ]), "partner": as_arrow(other[differ])})
