-- The itemsets above a count, and those of a search at that count, in the second's codes.
select codes, count from {{ tied.table }} as tied where count = {{ count }}
union all
select {{ elements_at('recoded', 'codes') }}, count
from {{ above.table }} as above
cross join (
    select {{ collect('coalesce(new.code, 0)', order='old.code') }} as recoded
    from {{ above.dictionary }} as old
    left join {{ tied.dictionary }} as new on new.item = old.item
) as codes
where count > {{ count }}
