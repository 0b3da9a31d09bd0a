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
join (
    select segment as segment_number, {{ features.by_columns | join(', ') }} from {{ chosen.found.segments }}
) as segments on segment_number = found.segment
{% endif %}
{% if features.sums %}
left join (
    select id as summed_id, {{ features.itemset_sum_columns | join(', ') }} from {{ chosen.sums }}
) as sums on summed_id = {{ id }}
{% endif %}
{% if features.customer %}
left join (
    select id as tallied_id, {{ features.customer_columns | join(', ') }} from {{ chosen.customers }}
) as tallies on tallied_id = {{ id }}
{% endif %}
