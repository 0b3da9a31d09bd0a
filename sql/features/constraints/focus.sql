-- The lines of the baskets that hold an item of each list. No other basket holds a wanted itemset.
{% from 'features/constraints/macros.sql' import typed %}
select {{ lines.keys | join(', ') }}, item
from {{ lines.relation }} as lines
{% for texts in lists %}
join (
    select distinct {{ lines.keys | join(', ') }}
    from {{ lines.relation }} as lines
    where item in {{ typed(texts, lines.item) }}
) as holders_{{ loop.index }} using ({{ lines.keys | join(', ') }})
{% endfor %}
