-- The same segments, each with its number in the order of what its values mean.
{% from 'sources/cell_types/spelled.sql' import spelled %}
select
    *,
    cast(row_number() over ({{ one_partition('segment') }}order by
{% for column in by %}
        {{ spelled(column, spellings[column]) if column in spellings else column }} asc nulls last,
{% endfor %}
        segment asc
    ) as {{ integer }}) as segment_number
from {{ segments }} as segments
