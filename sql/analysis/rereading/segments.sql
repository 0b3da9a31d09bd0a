-- One row per segment of the result, with the number and the baskets that it has in other data.
{% from 'analysis/rereading/macros.sql' import matched %}
select run.segment, other.segment as other_segment, coalesce(other.baskets, 0) as baskets, run.baskets as mined
from {{ run }} as run
left join {{ counted }} as other
    on {% for column, how in by.items() %}{{ ' and ' if not loop.first }}{{ same(matched('other.' ~ column, how), matched('run.' ~ column, how)) }}{% endfor %}
