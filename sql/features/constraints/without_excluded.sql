-- The same lines, but an excluded item is no item. Its basket still counts.
{% from 'features/constraints/macros.sql' import typed %}
{% set is_kept = '%s not in (select id from %s as meant)' % (exact_text(cast('item', 'text')), meant) if meant else 'item not in ' ~ typed(texts, lines.item) %}
select {{ lines.keys | join(', ') }}, case when {{ is_kept }} then item end as item{% for column in lines.details %}, {{ column }}{% endfor %}

from {{ lines.relation }} as lines
