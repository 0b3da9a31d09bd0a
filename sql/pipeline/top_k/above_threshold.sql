-- The itemsets that reach the threshold{{ ' of their segment' if found.segments }}.
select itemsets.*
from {{ itemsets }} as itemsets
{% if found.segments %}
join {{ found.segments }} as segments on segments.segment = itemsets.segment
{% endif %}
where count >= {{ 'min_count' if found.segments else found.min_count }}
