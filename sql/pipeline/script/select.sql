-- Mined by Apriori. Written by sqlmine.
with
{% for name, select in steps.items() %}
{{ name }} as materialized (
{{ select }}
){{ ',' if not loop.last }}

{% endfor %}
select * from (
{{ rows }}
) as mined
