-- The {{ k }} commonest sequences. Ties go to fewer items, then to the order of items and steps.
select *
from {{ found }} as found
order by count desc, {{ length('codes') }} asc, codes asc, steps asc
limit {{ k }}
