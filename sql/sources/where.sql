-- The source's rows that meet the user's condition.
{% set is_subquery = rows.startswith('(') or not in_database %}
{% if position and not is_subquery %}
{# The condition may name the table, so no subquery comes between them. #}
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
{% if position %}
from (select *, {{ row_id() }} - 1 as {{ position.name }} from {{ rows }} as source) as source
{% else %}
from {{ rows }}{{ ' as source' if is_subquery }}
{% endif %}
{# Spark would read `where (is_paid)` as an alias that renames a column. #}
where true and (
{{ where }}
)
{% endif %}
