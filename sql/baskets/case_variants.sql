-- The commonest few items that are spelled in several letter cases: two spellings of each.
select one, other, count(*) over ({{ one_partition('lines') }}) as items
from (
    select min(spelling) as one, max(spelling) as other, sum(lines) as lines
    from (select {{ exact_text(cast('item', 'text')) }} as spelling, lines from {{ item_rows }} as items) as items
    group by {{ lower_case('spelling') }}
    having count(*) > 1
) as variants
order by lines desc, one asc
limit 3
