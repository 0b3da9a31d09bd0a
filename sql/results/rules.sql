-- One row per rule: baskets that hold the antecedent tend to hold the consequent.
{% from 'measures.sql' import lift %}
select
    antecedent as antecedent,
    consequent as consequent,
    count as count,
    antecedent_count as antecedent_count,
    consequent_count as consequent_count,
    {{ ratio('count', 'baskets') }} as support,
    {{ ratio('count', 'antecedent_count') }} as confidence,
    {{ lift() }} as lift,
    ({{ product('count', 'baskets') }} - {{ product('antecedent_count', 'consequent_count') }})
        / {{ product('baskets', 'baskets') }} as leverage,
    case
        when consequent_count = baskets then null
        when count = antecedent_count then cast('Infinity' as double)
        else {{ product('antecedent_count', '(baskets - consequent_count)') }}
            / {{ product('baskets', '(antecedent_count - count)') }}
    end as conviction,
    rule as rule
from {{ rules }} as rules
