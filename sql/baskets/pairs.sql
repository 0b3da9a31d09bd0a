-- One row per line whose item may be frequent, as two integers.
select baskets.basket, dictionary.rank as item
from {{ baskets }} as baskets
join {{ dictionary }} as dictionary on dictionary.item = baskets.item
