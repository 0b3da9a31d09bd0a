-- One row per segment of the source, with a number from 1. NULL is a segment like any other.
select
    cast(row_number() over ({{ one_partition('rows_read') }}order by {{ by | join(' asc nulls last, ') }} asc nulls last) as {{ integer }}) as segment,
    *
from (
    select {{ by | join(', ') }}, {{ 'count(distinct key_1)' if lines.row_per_basket else 'count(*)' }} as rows_read
    from {{ lines.relation }} as lines
    group by {{ by | join(', ') }}
) as segments
