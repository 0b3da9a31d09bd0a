-- One row per item, as text, the commonest first.
select {{ cast('items.item', 'text') }} as name{{ ', label' if labels }}
from (select item, count(*) as lines from {{ relation }} as lines where item is not null group by item) as items
{% if labels %}
join {{ labels }} as labels on labels.item = items.item
{% endif %}
order by lines desc
limit 100000
