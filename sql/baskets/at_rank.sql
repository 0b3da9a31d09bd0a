-- One row: the lines of the item of rank {{ rank }}.
select min(lines) as lines
from (select lines from {{ baskets.item_rows }} order by lines desc limit {{ rank }}) as commonest
