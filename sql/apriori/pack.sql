-- One row per itemset and word of {{ 64 * lanes }} baskets, with a bit set for each basket that
-- holds the itemset. Words of zeros are absent, and a repeated basket sets its bit once.
with packed as (
    select id, position >> 6 as slot, bit_or({{ word_with_bit('position & 63') }}) as bits
    from {{ bits }} as bits
    group by id, position >> 6
)
select
    id,
    {{ quotient('slot', lanes) }} as word,
{% for lane in range(lanes) %}
    bit_or(case when slot % {{ lanes }} = {{ lane }} then bits else 0 end) as bits_{{ lane }}{{ ',' if not loop.last }}
{% endfor %}
from packed
group by id, {{ quotient('slot', lanes) }}
