-- One row per item{{ ' and segment' if lines.segments }}. Repeats in a basket count here, so lines is at least the item's count.
{% set item = 'segment, item' if lines.segments else 'item' %}
select {{ item }}, count(*) as lines
from {{ lines.relation }} as source
where item is not null and {{ lines.keys | join(' is not null and ') }} is not null
group by {{ item }}
