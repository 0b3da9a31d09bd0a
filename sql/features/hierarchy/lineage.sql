-- One row per item and ancestor of it. An ancestor is an item too.
{% from 'features/hierarchy/macros.sql' import at_level %}
with paths as (
    select distinct item{% for level in levels %}, level_{{ loop.index }}{% endfor %} from {{ lines.relation }} as lines
)
{% for depth in range(1, levels | length + 1) %}
{% for below in range(depth) %}
{{ 'union distinct' if depth > 1 }}
select distinct {{ at_level(lines, below) }} as item, {{ at_level(lines, depth) }} as ancestor from paths
{% endfor %}
{% endfor %}
