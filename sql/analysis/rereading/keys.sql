-- One row per basket, with its number and the columns that identify it.
select keys.*{% for column in features.by_columns %}, {{ column }}{% endfor %}

from {{ keys }} as keys
{% if segments %}
join {{ segments }} as segments on segments.segment = keys.segment
{% endif %}
