-- One row per item of the report's rules. The commonest of each segment has the place 1.
{% from 'output/report/macros.sql' import escaped %}
select
    code,
    segment,
    count,
    baskets,
    {{ text_from('name', 1, 120) }} as name,
    {{ escaped('name', 26) }} as tick,
    {{ escaped('name', 90) }} as hover,
    row_number() over (partition by segment order by count desc, code asc) as place
from (
    select code, {{ 'label' if features.label else cast('item', 'text') }} as name from {{ items }} as items
) as names
join (
    select distinct segment, code
    from (select segment, {{ explode(concat('antecedent', 'consequent')) }} as code from {{ rules }}) as members
) as used using (code)
join (
    select {{ element('codes', 1) }} as code, count, baskets from {{ itemsets }} as itemsets where {{ length('codes') }} = 1
) as singles using (code)
