-- The same lines, with their baskets' new numbers.
select baskets.number as basket, lines.code as code
from {{ lines }} as lines
join {{ baskets }} as baskets on baskets.basket = lines.basket
