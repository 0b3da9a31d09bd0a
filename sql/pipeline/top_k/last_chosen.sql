-- One row: how many rules or itemsets were chosen, and how the last of them stands.
with chosen as (select * from {{ chosen }} as chosen{{ ' where kept' if not rules }})
select
    (select count(*) from chosen) + {{ commoner }} as chosen,
    min(count) as count,
    {{ 'max(antecedent_count) = min(count)' if rules else 'true' }} as unbeatable
from chosen
where count = (select min(count) from chosen)
