-- One row per itemset and word of {{ 64 * lanes }} baskets, with a bit set for each basket that
-- holds the itemset. Words of zeros are absent, and a repeated basket sets its bit once.
{% set slot = shift_right('position', 6) %}
with packed as (
    select id, {{ slot }} as slot, {{ or_of_all(word_with_bit(bit_and('position', 63))) }} as bits
    from {{ bits }} as places
    group by id, {{ slot }}
)
select
    id,
    {{ quotient('slot', lanes) }} as word,
{% for lane in range(lanes) %}
    {{ or_of_all('case when %s = %d then bits else 0 end' % (bit_and('slot', lanes - 1), lane)) }} as bits_{{ lane }}{{ ',' if not loop.last }}
{% endfor %}
from packed
group by id, {{ quotient('slot', lanes) }}
