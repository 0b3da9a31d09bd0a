-- One row per item that has rules, with how many have it on each side.
select
    code,
    cast(sum(rules * (1 - is_right)) as {{ bigint }}) as on_left,
    cast(sum(rules * is_right) as {{ bigint }}) as on_right
from {{ members }}
group by code
