-- One row per distinct basket, as a bit for each of its ranks, with how many baskets are like it.
select ranks, count(*) as baskets
from (select {{ or_of_all(word_with_bit('rank')) }} as ranks from {{ pairs }} as pairs group by basket) as baskets
group by ranks
