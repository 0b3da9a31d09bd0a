-- One row per line of the whole source whose item is in the dictionary.
select dictionary.code as id, baskets.basket as position
from {{ baskets }} as baskets
join {{ dictionary }} as dictionary on dictionary.item = baskets.item
