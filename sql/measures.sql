{# Measures that both a filter and a view compute, so that a threshold meets the number shown. #}
{% macro lift() %}{{ product('count', 'baskets') }} / {{ product('antecedent_count', 'consequent_count') }}{% endmacro %}

{% macro leverage() -%}
({{ product('count', 'baskets') }} - {{ product('antecedent_count', 'consequent_count') }}) / {{ product('baskets', 'baskets') }}
{%- endmacro %}

{# The columns of the rules view, from a relation of counts. #}
{% macro rule_columns() %}
    antecedent as antecedent,
    consequent as consequent,
    count as count,
    antecedent_count as antecedent_count,
    consequent_count as consequent_count,
    {{ ratio('count', 'baskets') }} as support,
    {{ ratio('count', 'antecedent_count') }} as confidence,
    {{ lift() }} as lift,
    {{ leverage() }} as leverage,
    case
        when consequent_count = baskets then null
        when count = antecedent_count then {{ cast("'Infinity'", 'double') }}
        else {{ product('antecedent_count', '(baskets - consequent_count)') }}
            / {{ product('baskets', '(antecedent_count - count)') }}
    end as conviction,
    rule as rule
{%- endmacro %}
