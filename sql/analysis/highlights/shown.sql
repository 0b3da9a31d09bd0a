-- The highlights in order.
{% from 'macros/measures.sql' import highlight_columns, rule_columns %}
select
{{ rule_columns(features) }},
{{ highlight_columns() }}
from {{ picks }} as picks
order by place asc
