-- One row per basket and item. Each item numbers its own baskets, so that they fill few words.
select basket, item, cast(row_number() over (partition by item{{ any_order('basket') }}) - 1 as integer) as position
from (select distinct basket, item from {{ pairs }} as pairs) as lines
