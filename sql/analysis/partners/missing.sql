-- One row per pair, as the rule that baskets with the item lack the other, ready for its test.
select
    antecedent_id,
    consequent_id,
    antecedent_count - count as count,
    antecedent_count,
    cast(0 as {{ bigint }}) as consequent_count,
    baskets,
    cast(2 as {{ bigint }}) as size,
    repeats,
    antecedent_count - expected_count as expected_count
from {{ pairs }} as pairs
