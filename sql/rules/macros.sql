{# Columns that turn each antecedent's lists of its rules into a row for each rule. #}
{% macro listed_rules(consequent) -%}
{{ explode('rule_codes') }} as {{ consequent }},
cast({{ explode('rule_counts') }} as {{ bigint }}) as count,
cast({{ length('codes') }} + 1 as {{ integer }}) as size
{%- endmacro %}
