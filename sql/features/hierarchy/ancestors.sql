-- Each line, and a copy of it for each of its item's ancestors. All items become text.
{% from 'features/hierarchy/macros.sql' import at_level %}
{% for depth in range(levels | length + 1) %}
select
{% for column in columns %}
{% if column == 'item' %}
    {{ at_level(lines, depth) }} as item
{%- elif column == 'label' and depth %}
    {{ exact_text(cast('null', 'text')) }} as label
{%- else %}
    {{ column }}
{%- endif %}{{ ',' if not loop.last }}
{% endfor %}
from {{ lines.relation }} as lines
{{ 'union all' if not loop.last }}
{% endfor %}
