-- At most one row: a cell of text that is neither yes, no nor a quantity.
{% from 'sources/macros.sql' import quantity %}
select name, cell
from (
    select distinct
        {{ explode(columns | map(attribute='name') | list | literal) }} as name,
        {% set cells %}array[{% for column in columns %}cast({{ column.name | identifier }} as varchar){{ ', ' if not loop.last }}{% endfor %}]{% endset %}
        {{ explode(cells) }} as cell
    from {{ rows.relation }} as source
) as cells
where not {{ contains((yes + no) | literal, 'lower(trim(cell))') }} and {{ quantity('cell') }} is null
limit 1
