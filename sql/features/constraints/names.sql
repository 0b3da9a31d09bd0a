-- One row per item, as text.
select {{ cast('item', 'text') }} as name
from {{ relation }} as lines
where item is not null
group by item
order by count(*) desc
limit 100000
