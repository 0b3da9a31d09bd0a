-- The itemsets that hold no two items that must not meet.
select codes, count from {{ itemsets }}
except
select codes, count
from (select codes, count, {{ explode('codes') }} as member from {{ itemsets }}) as members
join {{ excluded_pairs }} as excluded on excluded.code = members.member
where {{ contains('codes', 'other_code') }}
