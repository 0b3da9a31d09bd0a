-- The itemsets that hold no item together with its own ancestor.
select codes, count from {{ itemsets }}
except
select codes, count
from (select codes, count, {{ explode('codes') }} as member from {{ itemsets }}) as members
join {{ kin }} as kin on kin.code = members.member
where {{ contains('codes', 'other_code') }}
