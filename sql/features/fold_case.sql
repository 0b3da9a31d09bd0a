-- The same lines, with each {{ column }} in the commonest of its spellings.
with spellings as (
    select
        {{ column }} as spelling,
        first_value({{ column }}) over (
            partition by {{ lower_case(cast(column, 'text')) }} order by count(*) desc, {{ column }} asc
        ) as commonest
    from {{ lines.relation }} as lines
    group by {{ column }}
)
select {% for name in lines.columns %}{{ 'commonest as ' if name == column }}{{ name }}{{ ', ' if not loop.last }}{% endfor %}

from {{ lines.relation }} as lines
left join spellings on spellings.spelling = lines.{{ column }}
