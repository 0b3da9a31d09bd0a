-- The same rows, with the values of their segment and the sums of their itemset.
{% set features = chosen.found.features %}
select
    found.*{% for column in features.by_columns + features.value_columns %},
    {{ column }}{% endfor %}

from {{ rows }} as found
{% if features.by %}
join {{ chosen.found.segments }} as segments on segments.segment = found.segment
{% endif %}
{% if features.sums %}
left join {{ chosen.sums }} as sums on sums.id = {{ 'found.id' if are_itemsets else xor('antecedent_id', 'consequent_id') }}
{% endif %}
