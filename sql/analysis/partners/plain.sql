-- The same pairs, without what their first test added.
select code, partner, count, segment, antecedent_id, consequent_id, itemset_id, antecedent_count, consequent_count, baskets
from {{ pairs }} as pairs
