-- One row per currency or unit among the cells, the commonest first, with a cell that has it.
select min(cell) as cell
from (select cell, regexp_replace(cell, '[^\pL\p{Sc}%]', '', 'g') as unit from {{ cells }}) as cells
where unit <> ''
group by unit
order by count(*) desc, cell asc
