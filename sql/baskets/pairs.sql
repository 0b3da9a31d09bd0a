-- One row per line whose item is in the dictionary, as the basket's number and the item's {{ number }}.
select baskets.basket, dictionary.{{ number }}
from {{ baskets }} as baskets
join {{ dictionary }} as dictionary
    on dictionary.item = baskets.item{{ ' and dictionary.segment = baskets.segment' if segmented }}
