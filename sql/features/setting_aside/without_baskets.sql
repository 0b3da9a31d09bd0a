-- The lines of all other baskets.
select *
from {{ lines.relation }} as source
where not exists (
    select 1
    from {{ baskets }} as baskets
    where {% for key in lines.keys %}{{ ' and ' if not loop.first }}baskets.{{ key }} = source.{{ key }}{% endfor %}

)
