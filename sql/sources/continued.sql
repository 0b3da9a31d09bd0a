-- The same rows, each with the key and the fields that stand only on its order's first line.
{% set keys = order.keys | map(attribute='name') | map('identifier') | list %}
{% set fields = order.fields | map(attribute='name') | map('identifier') | list %}
{% set spanning = order.spanning | map(attribute='name') | map('identifier') | list %}
with spanned as (
    select *{% if spanning %} replace (
{% for column in spanning %}
        last_value({{ column }} ignore nulls) over (order by sqlmine_record asc) as {{ column }},
{% endfor %}
    ){% endif %}

    from {{ rows.relation }} as source
),
numbered as (
    select
        *,
{% if order.fills_keys %}
        max(case when {{ keys | join(' is not null or ') }} is not null then sqlmine_record end)
            over (order by sqlmine_record asc) as sqlmine_first_line
{% else %}
        min(sqlmine_record) over (partition by {{ (spanning + keys) | join(', ') }}) as sqlmine_first_line
{% endif %}
    from spanned
)
select line.* replace (
{% for column in keys + fields %}
    coalesce(line.{{ column }}, first_line.{{ column }}) as {{ column }},
{% endfor %}
)
from numbered as line
left join numbered as first_line on first_line.sqlmine_record = line.sqlmine_first_line
