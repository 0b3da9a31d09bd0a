-- One row per basket that holds the antecedent and {{ 'not all of ' if missing }}the consequent.
{% from 'features/constraints/macros.sql' import typed %}
{% macro held(texts) %}count(distinct case when item in {{ typed(texts, lines.item) }} then item end){% endmacro %}
select
    {{ lines.keys | join(', ') }},
    {{ collect('item', 'item') }} as items
from (
    select distinct {{ lines.keys | join(', ') }}, item
    from {{ lines.relation }} as lines
    where item is not null and {{ lines.keys | join(' is not null and ') }} is not null
) as lines
group by {{ lines.keys | join(', ') }}
having {{ held(antecedent) }} = {{ antecedent | length }}
    and {{ held(consequent) }} {{ '<' if missing else '=' }} {{ consequent | length }}
