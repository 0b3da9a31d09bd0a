-- One row per rule, with the measures by which it may be chosen.
{% from 'macros/measures.sql' import leverage, lift %}
select
    {{ 'segment' if features.by else '1 as segment' }},
    antecedent_id,
    consequent_id,
    count,
    {{ leverage() }} * baskets as extra,
    {{ ratio('count', 'antecedent_count') }} as confidence,
    {{ lift() }} as lift
from {{ rules }} as rules
