-- The same itemsets. Those of a count at which only the small ones were mined are not kept.
select
    id,
{% for column in features.segment_columns %}
    itemsets.{{ column }},
{% endfor %}
    codes,
    count,
{% if features.by %}
    kept and count >= {% include 'results/complete_from.sql' %} as kept
from {{ chosen.itemsets }} as itemsets
join {{ chosen.found.segments }} as segments on segments.segment = itemsets.segment
{% else %}
    kept and count >= {{ chosen.complete_from }} as kept
from {{ chosen.itemsets }} as itemsets
{% endif %}
