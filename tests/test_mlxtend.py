"""to_mlxtend(), against mlxtend itself."""

import pandas as pd
import pytest
import strategies
from hypothesis import given, settings
from mlxtend.frequent_patterns import association_rules, fpgrowth

import sqlmine

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def in_order(frame):
    sets = frame.select_dtypes(object).columns
    return frame.sort_values(
        list(sets), key=lambda column: column.map(sorted).map(tuple), ignore_index=True
    )


@settings(max_examples=15)
@given(baskets=strategies.baskets(sizes=[16, 64], alphabets=strategies.ALPHABETS[1:]))
def test_the_frames_are_mlxtends(baskets):
    baskets = [[*basket, "always", "too"] for basket in baskets]
    onehot = pd.DataFrame([dict.fromkeys(basket, True) for basket in baskets]).notna()
    itemsets = fpgrowth(onehot, min_support=0.3, use_colnames=True, max_len=4)
    rules = association_rules(itemsets, len(onehot), min_threshold=0.51)
    result = sqlmine.mine(onehot, min_support=0.3, max_size=4, min_confidence=0.51)
    for ours, theirs in zip(result.to_mlxtend(), (itemsets, rules), strict=True):
        pd.testing.assert_frame_equal(in_order(ours), in_order(theirs))
    again = association_rules(result.to_mlxtend()[0], len(onehot), min_threshold=0.51)
    assert len(again) == len(rules)


def test_every_engine_gives_them(warehouse):
    itemsets, rules = sqlmine.mine("lines", warehouse.con, min_count=4).to_mlxtend()
    assert frozenset({"I1", "I2"}) in set(itemsets["itemsets"])
    assert set(rules["antecedent support"]) == {6 / 9, 7 / 9}
