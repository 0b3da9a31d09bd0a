-- One row per line of an item of the dictionary, with its values and its basket's bit.
select
    basket,
    dictionary.code,
    {{ shift_right('basket', 6) }} as word,
    {{ word_with_bit(bit_and('basket', 63)) }} as bit{% for column in columns %},
    {{ column }}{% endfor %}

from {{ baskets }} as lines
join {{ dictionary }} as dictionary
    on dictionary.item = lines.item{{ ' and dictionary.segment = lines.segment' if segmented }}
