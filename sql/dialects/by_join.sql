{# Decoding for engines that cannot index one long array quickly from every row. #}
{% macro decoded_by_join(itemsets, columns, dictionary, arrays, explode, collect) -%}
select {% for column in columns %}members.{{ column }}, {% endfor %}
{%- for name, column in arrays.items() %}{{ collect('dictionary.' ~ column, 'member') }} as {{ name }}{{ ', ' if not loop.last }}{% endfor %}

from (select {{ columns | join(', ') }}, {{ explode('codes') }} as member from {{ itemsets }} as itemsets) as members
join {{ dictionary }} as dictionary on dictionary.code = members.member
group by {% for column in columns %}members.{{ column }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}
