-- One row per rule, under mlxtend's names, and with its values for 0/0.
select
{% for name in features.by %}
    {{ name | identifier }},
{% endfor %}
    antecedent as antecedents,
    consequent as consequents,
    antecedent_count / round(count / support) as {{ 'antecedent support' | identifier }},
    consequent_count / round(count / support) as {{ 'consequent support' | identifier }},
    support,
    confidence,
    lift,
    {{ cast(1, 'double') }} as representativity,
    leverage,
    coalesce(conviction, {{ cast("'Infinity'", 'double') }}) as conviction,
    coalesce(zhang, 0) as zhangs_metric,
    jaccard,
    coalesce(certainty, 0) as certainty,
    kulczynski{% for name in features.measure_names %},
    {{ name | identifier }}{% endfor %}

from {{ measures }} as measures
