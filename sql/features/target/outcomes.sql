-- One row per value of the target, as its item.
select distinct {{ exact_text(cast('item', 'text')) }} as item
from {{ lines.relation }} as lines
where {{ text_from(cast('item', 'text'), 1, prefix | length) }} = {{ prefix | literal }}
order by item asc
limit {{ most + 1 }}
