-- One row{{ ' per segment' if found.segments }}: what was mined, and how.
select
{% for name, type in columns.items() %}
    {{ cast(summary[name] | literal, type) }} as {{ name | identifier }}{{ ',' if found.segments or not loop.last }}
{% endfor %}
{% if found.segments %}
    segment, {{ found.features.by_columns | join(', ') }}
-- A source with no rows has no segment, and still gets a row.
from (select 1 as one) as always
left join {{ found.segments }} as segments on true
{% endif %}
