-- One row per itemset and item of it that could be the consequent.
select id as itemset, size, count, id as parent, code, {{ xor('id', random_key('code', seed)) }} as antecedent
from (
    select id, size, count, {{ explode('codes') }} as code
    from {{ source }}
    where size > 1
) as members
