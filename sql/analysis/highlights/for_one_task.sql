{% set lines = relations.lines %}
{% set segment = 'segment, ' if features.by else '' %}
{% if part == 'rules' %}
-- One row per rule that could be a highlight, without its text.
select
    {{ segment }}antecedent_id, consequent_id, count, antecedent_count, consequent_count, baskets,
    rule_size, consequent_size{% for column in features.customer_columns %}, {{ column }}{% endfor %}

from {{ relations.rules }} as rules
where consequent_size = 1
{% elif part == 'itemsets' %}
-- One row per itemset.
select id, codes, count from {{ relations.itemsets }} as itemsets
{% else %}
-- One row per code, and one with no code per line. Keys and items become numbers, which are short,
-- and which another engine compares just as this one does.
select
    {{ segment }}code,
    dense_rank() over ({{ one_partition('part') }}order by {{ lines.keys | join(' asc, ') }} asc) as key_1,
    case when item is not null then dense_rank() over ({{ one_partition('part') }}order by item asc) end as item
from (
    select 1 as part, null as code, {{ lines.keys | join(', ') }}, item
    from {{ lines.relation }} as lines
    where {{ lines.keys | join(' is not null and ') }} is not null
    union all
    select 2, code, {% for key in lines.keys %}{{ key if key == 'segment' else 'null' }}, {% endfor %}item
    from {{ relations.items }} as items
) as both_parts
{% endif %}
