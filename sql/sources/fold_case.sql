-- The same lines, with each item in the commonest of its spellings.
with spellings as (
    select
        item,
        first_value(item) over (
            partition by {{ lower_case(cast('item', 'text')) }} order by count(*) desc, item asc
        ) as commonest
    from {{ lines.relation }} as lines
    group by item
)
select {{ lines.keys | join(', ') }}, spellings.commonest as item{% for column in lines.details %}, {{ column }}{% endfor %}

from {{ lines.relation }} as lines
left join spellings on spellings.item = lines.item
