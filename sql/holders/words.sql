-- One row per item of the trie and word of baskets, with a bit set for each basket that holds it.
{% set word, bit = ('basket >> 6', 'basket & 63') if packed else ('basket', '0') %}
select item, {{ word }} as word, bit_or({{ word_with_bit(bit) }}) as bits
from {{ lines }} as lines
where item in (select item from {{ nodes }})
group by item, {{ word }}
