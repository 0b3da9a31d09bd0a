-- The same rows, each with the key and the fields that stand only on its order's first line.
{% set keys = order.keys | map(attribute='name') | map('identifier') | list %}
{% set fields = order.fields | map(attribute='name') | map('identifier') | list %}
with numbered as (
    select
        *,
{% if order.fills_keys %}
        max(case when {{ keys | join(' is not null or ') }} is not null then sqlmine_record end)
            over (order by sqlmine_record asc) as sqlmine_first_line
{% else %}
        min(sqlmine_record) over (partition by {{ keys | join(', ') }}) as sqlmine_first_line
{% endif %}
    from {{ rows.relation }} as source
)
select line.* replace (
{% for column in keys + fields %}
    coalesce(line.{{ column }}, first_line.{{ column }}) as {{ column }},
{% endfor %}
)
from numbered as line
left join numbered as first_line on first_line.sqlmine_record = line.sqlmine_first_line
