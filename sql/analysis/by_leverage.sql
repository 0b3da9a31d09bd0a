-- The {{ n }} rules of highest leverage. Across segments: those with the most baskets above chance.
{% from 'macros/measures.sql' import leverage %}
select *
from {{ rules }} as rules
order by {{ leverage() }} * baskets desc, count desc, antecedent_count asc, antecedent asc, consequent asc
limit {{ n }}
