-- One row: the number of lines in these baskets.
select sum(lines) as n from {{ baskets }}
