-- At most one row: the first record that has this cell at this position.
select record
from {{ records }} as records
where record >= {{ start }} and {{ trimmed('cells[%d]' % position) }} = {{ cell | literal }}
order by record asc
limit 1
