-- The source's rows that meet the user's condition.
{% set rows = rows ~ ' as source' if rows.startswith('(') else rows %}
{% if position %}
select *
from (
    select *, {{ row_id() }} - 1 as {{ position.name }}, (
{{ where }}
    ) as sqlmine_wanted
    from {{ rows }}
) as numbered
where sqlmine_wanted
{% else %}
select *
from {{ rows }}
{# Spark would read `where (is_paid)` as an alias that renames a column. #}
where true and (
{{ where }}
)
{% endif %}
