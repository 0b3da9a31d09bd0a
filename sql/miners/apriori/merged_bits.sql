-- One row per item and bit of a distinct basket that holds it. Such a basket has a bit for each power
-- of 2 in its number of baskets. A word's last five binary digits give the power of all its bits.
{% set bits = 64 * lanes %}
with placed as (
    select ranks, exponent, row_number() over (partition by exponent order by ranks asc) - 1 as place
    from {{ merged }} as merged
    cross join (select cast(exponent as {{ integer }}) as exponent from (select {{ numbers_below(31) }} as exponent) as exponents) as exponents
    where {{ bit_and(shift_right('baskets', 'exponent'), 1) }} = 1
)
select cast(rank as {{ integer }}) as id, ({{ quotient('place', bits) }} * 32 + exponent) * {{ bits }} + place % {{ bits }} as position
from placed
cross join (select {{ numbers_below(63) }} as rank) as all_ranks
where {{ bit_and('ranks', word_with_bit('rank')) }} <> 0
