-- The same segments. Those that have a row among the counts get that as their threshold.
select
    segments.segment,
{% for column in features.by_columns %}
    {{ column }},
{% endfor %}
    rows_read,
    baskets,
    rows_left_out,
    coalesce(counts.count, min_count) as min_count
from {{ segments }} as segments
left join {{ counts }} as counts on counts.segment = segments.segment
