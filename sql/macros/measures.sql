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

{# A rule that one customer gave more than half of its baskets says nothing of customers at large. #}
{% macro is_one_shoppers() %}(2 * top_customer_count > count){% endmacro %}

{# How many of a rule's baskets count as one, because the same customer comes again. #}
{% macro repeats(features) -%}
{% if features.customer %}
case when {{ is_one_shoppers() }} then {{ cast('baskets', 'double') }} else {{ ratio('customer_squares', 'count') }} end
{%- else %}
{{ cast(1, 'double') }}
{%- endif %}
{%- endmacro %}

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
{%- for name in features.sums %},
    value_{{ loop.index }}_consequent as {{ (name ~ '_consequent') | identifier }},
    value_{{ loop.index }}_consequent * (1 - 1 / ({{ lift() }})) as {{ (name ~ '_excess') | identifier }}
{%- endfor %}
{%- if features.customer %},
    customers as customers,
    {{ ratio('top_customer_count', 'count') }} as top_customer_share
{%- endif %}
{%- endmacro %}

{# The columns that a highlight has besides those of a rule. #}
{% macro highlight_columns() %}
    {{ ratio('consequent_count', 'baskets') }} as base_rate,
    expected_count as expected_count,
    adjusted_lift as adjusted_lift,
    p_value as p_value,
    adjusted_p_value as adjusted_p_value,
    significant as significant
{%- endmacro %}
