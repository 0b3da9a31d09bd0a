-- One row per basket, with a number, its size and its stratum.
{% from 'analysis/expectation/macros.sql' import stratum %}
select *, {{ '1 as segment, ' if not lines.segments }}{{ row_id() }} as basket, {{ stratum('size') }} as group_id
from (
    select {{ lines.keys | join(', ') }}, cast(count(item) as {{ bigint }}) as size
    from {{ held }}
    group by {{ lines.keys | join(', ') }}
) as sizes
