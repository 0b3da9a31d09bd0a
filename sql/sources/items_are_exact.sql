-- One row, unless the item column takes different texts for one item or pads them: then it fails.
{% set text = exact_text(cast('item', 'text')) %}
with spellings as (
    select item, length(concat(item)) > length({{ text }}) as is_padded
    from {{ lines }}
    where item is not null
    group by item, {{ text }}
)
select case
    when count(*) = count(distinct item) and count(case when is_padded then 1 end) = 0 then true
    else {{ fail("'The item column ignores letter case or pads with blanks. Cast it to plain text in a SELECT.'") }}
end as are_exact
from spellings
where {{ is_text('item') }}
