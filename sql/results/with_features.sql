-- The same rows, with the values of their segment, and the sums and customers of their itemset.
{% set features = chosen.found.features %}
{% set id = 'found.id' if are_itemsets else xor('antecedent_id', 'consequent_id') %}
{# An item's place among the itemset's codes is its place in the array of sums. #}
{% set of_consequent = 'case when %s then x else 0 end' % contains('consequent_codes', element('itemset_codes', 'i')) %}
select
    found.*{% for column in features.by_columns + features.value_columns %},
    {{ column }}{% endfor %}{% for column in features.value_columns %},
{% if are_itemsets %}
    {{ column }}_by_item
{%- else %}
    {{ sum_of(mapped_with_position(column ~ '_by_item', of_consequent)) }} as {{ column }}_consequent
{%- endif %}
{% endfor %}{% for column in features.customer_columns %},
    {{ column }}{% endfor %}

{% if features.sums and not are_itemsets %}
from (select *, {{ sorted(concat('antecedent_codes', 'consequent_codes')) }} as itemset_codes from {{ rows }} as rules) as found
{% else %}
from {{ rows }} as found
{% endif %}
{% if features.by %}
join {{ chosen.found.segments }} as segments on segments.segment = found.segment
{% endif %}
{% if features.sums %}
left join {{ chosen.sums }} as sums on sums.id = {{ id }}
{% endif %}
{% if features.customer %}
left join {{ chosen.customers }} as tallies on tallies.id = {{ id }}
{% endif %}
