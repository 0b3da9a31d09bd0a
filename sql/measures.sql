{# Measures that both a filter and a view compute, so that a threshold meets the number shown. #}
{% macro lift() %}{{ product('count', 'baskets') }} / {{ product('antecedent_count', 'consequent_count') }}{% endmacro %}
