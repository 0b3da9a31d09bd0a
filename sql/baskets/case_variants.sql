-- The commonest few items that are spelled in several letter cases: two spellings of each.
select min(spelling) as one, max(spelling) as other, count(*) over () as items
from (select {{ exact_text('cast(item as varchar)') }} as spelling, lines from {{ item_rows }}) as items
group by lower(spelling)
having count(*) > 1
order by sum(lines) desc, one asc
limit 3
