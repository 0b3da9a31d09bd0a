-- The {{ n }} rules of highest leverage.
{% from 'measures.sql' import leverage %}
select *
from {{ rules }} as rules
order by {{ leverage() }} desc, count desc, antecedent_count asc, antecedent asc, consequent asc
limit {{ n }}
