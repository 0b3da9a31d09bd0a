-- One segment's itemsets, in those codes.
select {{ mapped('codes', cast('x + %d' % offset, 'integer')) }} as codes, count
from {{ itemsets }}
where count >= {{ min_count }}
