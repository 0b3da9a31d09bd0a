{# Measures that both a filter and a view compute, so that a threshold meets the number shown. #}
{% macro lift(counts_may_be_0=false) -%}
{{ product('count', 'baskets') }} / {{ divisor(product('antecedent_count', 'consequent_count'), counts_may_be_0) }}
{%- endmacro %}

{% macro leverage(counts_may_be_0=false) -%}
({{ product('count', 'baskets') }} - {{ product('antecedent_count', 'consequent_count') }}) / {{ divisor(product('baskets', 'baskets'), counts_may_be_0) }}
{%- endmacro %}

{% macro divisor(number, may_be_0) %}{{ 'nullif(%s, 0)' % number if may_be_0 else number }}{% endmacro %}

{# A view's first columns, under the user's names. #}
{% macro by_columns(features) %}
{% for name in features.by %}
    by_{{ loop.index }} as {{ name | identifier }},
{% endfor %}
{% endmacro %}

{# The columns of the rules view, from a relation of counts. #}
{% macro rule_columns(features, counts_may_be_0=false) %}
{{ by_columns(features) }}    antecedent as antecedent,
    consequent as consequent,
    count as count,
    antecedent_count as antecedent_count,
    consequent_count as consequent_count,
    {{ ratio('count', divisor('baskets', counts_may_be_0)) }} as support,
    {{ ratio('count', divisor('antecedent_count', counts_may_be_0)) }} as confidence,
    {{ lift(counts_may_be_0) }} as lift,
    {{ leverage(counts_may_be_0) }} as leverage,
    case
        when consequent_count = baskets{{ ' or antecedent_count = 0' if counts_may_be_0 }} then null
        when count = antecedent_count then {{ cast("'Infinity'", 'double') }}
        else {{ product('antecedent_count', '(baskets - consequent_count)') }}
            / {{ product('baskets', '(antecedent_count - count)') }}
    end as conviction,
    rule as rule
{%- for name in features.sums %},
    value_{{ loop.index }} as {{ (name ~ '_sum') | identifier }}
{%- endfor %}
{%- endmacro %}
