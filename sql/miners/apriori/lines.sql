-- One row per basket and item. Each item numbers its own baskets, so that they fill few words.
select basket, rank, cast(row_number() over (partition by rank{{ any_order('basket') }}) - 1 as integer) as position
from (select distinct basket, rank from {{ pairs }} as pairs) as lines
