-- One row: how many itemsets may be frequent, but have no exact count.
select count(*) as count from {{ totals }} where undecided
