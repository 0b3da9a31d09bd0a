-- One row per candidate with a consequent of {{ size }}: two confident rules of one itemset, whose
-- consequents differ in their last item, joined. A larger consequent never raises confidence.
select
    a.itemset,
    a.size,
    a.count,
    a.antecedent as parent,
    b.code as code,
    {{ xor('a.antecedent', random_key('b.code', seed)) }} as antecedent
from {{ level }} as a
join {{ level }} as b on b.itemset = a.itemset and b.parent = a.parent and b.code > a.code
where a.size > {{ size }} and b.size > {{ size }}
