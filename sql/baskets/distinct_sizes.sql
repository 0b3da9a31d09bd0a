-- One row per number of distinct items in a basket.
select size, count(*) as baskets
from (
    select count(distinct item) as size
    from {{ lines.relation }} as lines
    where {{ lines.keys | join(' is not null and ') }} is not null
    group by {{ lines.keys | join(', ') }}
) as sizes
group by size
order by size asc
