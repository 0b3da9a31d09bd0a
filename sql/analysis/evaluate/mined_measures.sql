-- The same rules, with the measures that they were mined with.
{% from 'macros/measures.sql' import lift %}
select
    *,
    {{ ratio('count', 'baskets') }} as mined_support,
    {{ ratio('count', 'antecedent_count') }} as mined_confidence,
    {{ lift() }} as mined_lift
from {{ rules }} as rules
