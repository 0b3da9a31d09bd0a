-- One row per line whose item is in the dictionary, as two integers.
select baskets.basket, dictionary.{{ number }} as item
from {{ baskets }} as baskets
join {{ dictionary }} as dictionary
    on dictionary.item = baskets.item{{ ' and dictionary.segment = baskets.segment' if segmented }}
