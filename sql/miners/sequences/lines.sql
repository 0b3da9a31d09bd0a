-- One row per line whose item is in the dictionary: its customer's number, its time, and the item's numbers.
select baskets.basket as customer, baskets.key_2 as tick, dictionary.code as code, dictionary.rank as rank
from {{ baskets }} as baskets
join {{ dictionary }} as dictionary on dictionary.item = baskets.item
