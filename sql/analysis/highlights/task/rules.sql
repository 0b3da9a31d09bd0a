-- One row per rule that could be a highlight, without its text.
select
    {{ 'segment, ' if features.by }}antecedent_id, consequent_id, count, antecedent_count, consequent_count, baskets,
    rule_size, consequent_size{% for column in features.customer_columns %}, {{ column }}{% endfor %}

from {{ rules }} as rules
where consequent_size = 1
