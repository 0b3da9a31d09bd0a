-- At most one row: the first record with cells past the header, or too few to be read.
-- Empty cells at the end of a record may come and go.
select record, width
from (
    select record, {{ length('cells') }} as width, {{ mapped('cells', trimmed('x')) }} as filled
    from {{ records }}
    where record >= {{ start }} and {{ length('cells') }} <> {{ header | length }}
) as irregular
where list_count(filled[{{ header | length + 1 }}:]) > 0
    or (list_count(filled) > 0 and width < {{ least }})
order by record asc
limit 1
