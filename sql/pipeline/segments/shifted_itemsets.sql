-- One segment's itemsets, in those codes.
select {{ mapped('codes', 'cast(x + %d as integer)' % offset) }} as codes, count
from {{ itemsets }}
where count >= {{ min_count }}
