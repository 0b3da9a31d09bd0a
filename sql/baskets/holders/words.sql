-- One row per item of the trie and word of baskets, with a bit set for each basket that holds it.
{% set word, bit = (shift_right('basket', 6), bit_and('basket', 63)) if packed else ('basket', '0') %}
select code, {{ word }} as word, {{ or_of_all(word_with_bit(bit)) }} as bits
from {{ lines }} as lines
where code in (select code from {{ nodes }})
group by code, {{ word }}
