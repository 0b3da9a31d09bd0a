-- One row per frequent item, counted from its words.
select 0 as parent, id as sibling, id as rank, cast(sum(baskets) as bigint) as count
from (
    select id, {% for lane in range(lanes) %}{{ ' + ' if lane }}{{ bit_count('bits_' ~ lane) }}{% endfor %} as baskets
    from {{ words }}
) as counted
group by id
having sum(baskets) >= {{ min_count }}
