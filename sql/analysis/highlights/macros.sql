{# Whether a rule has neither a used-up item nor the itemset of a highlight. #}
{% macro still_open(used_up, picked) -%}
{{ 'not ' ~ overlaps('names', used_up | literal) if used_up else 'true' }}
{%- for names in picked %} and names <> {{ names | literal }}{% endfor %}
{%- endmacro %}
