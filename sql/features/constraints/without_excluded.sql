-- The same lines, but an excluded item is no item. Its basket still counts.
{% from 'features/constraints/macros.sql' import typed %}
select {{ lines.keys | join(', ') }}, case when item not in {{ typed(texts, lines.item) }} then item end as item{% for column in lines.details %}, {{ column }}{% endfor %}

from {{ lines.relation }} as lines
