-- The same pairs of integers, many to a row, as 8 bytes a pair: a row costs far more than its bytes.
select string_agg(int8send(basket::bigint << 32 | number), '') as pairs
from {{ pairs }} as pairs (basket, number)
group by basket >> 16
