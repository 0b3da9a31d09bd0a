-- One row per rule, with every measure. A measure that is 0/0 is NULL.
{% from 'macros/measures.sql' import rule_columns %}
{% set n, a, c, all = 'count', 'antecedent_count', 'consequent_count', 'baskets' %}
select
{{ rule_columns(features) }},
    {{ ratio(n, '(antecedent_count + consequent_count - count)') }} as jaccard,
    count / sqrt({{ product(a, c) }}) as cosine,
    ({{ ratio(n, a) }} + {{ ratio(n, c) }}) / 2 as kulczynski,
    {{ ratio('abs(antecedent_count - consequent_count)', '(antecedent_count + consequent_count - count)') }} as imbalance,
    excess / nullif({{ product(a, 'no_consequent') }}, 0) as certainty,
    excess / nullif(greatest({{ product(n, 'no_antecedent') }}, {{ product(a, '(consequent_count - count)') }}), 0) as zhang,
    case
        when discordant > 0 then concordant / discordant
        when concordant > 0 then {{ cast("'Infinity'", 'double') }}
    end as odds_ratio,
    excess / sqrt(margins) as phi,
    2 * excess / nullif({{ product(a, 'no_consequent') }} + {{ product(c, 'no_antecedent') }}, 0) as kappa,
    baskets * excess * excess / margins as chi_squared
{%- if with_improvement %},
    {{ ratio(n, a) }} - simpler_confidence as improvement
{%- endif %}

from (
    select
        *,
        baskets - antecedent_count as no_antecedent,
        baskets - consequent_count as no_consequent,
        {{ product(n, all) }} - {{ product(a, c) }} as excess,
        {{ product(n, '(baskets - antecedent_count - consequent_count + count)') }} as concordant,
        {{ product('(antecedent_count - count)', '(consequent_count - count)') }} as discordant,
        nullif({{ product(a, c) }} * {{ product('(baskets - antecedent_count)', '(baskets - consequent_count)') }}, 0) as margins
    from {{ tables.rules }} as rules
) as two_by_two
