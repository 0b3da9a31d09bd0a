-- The rows in order, the first {{ n or 'to the last' }}.
{% set rows %}
from {{ relation }} as ranked
{% if where %}
where (
{{ where }}
)
{% endif %}
{% endset %}
{% if columns %}
{# One rule for each bundle. The columns before the antecedent are those of its segment. #}
{% set bundle = columns[:columns.index('antecedent')] | map('identifier') | list + [sorted(concat('antecedent', 'consequent'))] %}
select {{ columns | map('identifier') | join(', ') }}
from (
select *, row_number() over (partition by {{ bundle | join(', ') }} order by confidence desc, antecedent asc) as sqlmine_choice
{{ rows }}) as bundled
where sqlmine_choice = 1
{% else %}
select *
{{ rows }}
{%- endif %}
order by {% for column, direction in order %}{{ ', ' if not loop.first }}{{ column | identifier }} {{ direction }} nulls last{% endfor %}

{% if n is not none %}
limit {{ n }}
{% endif %}
