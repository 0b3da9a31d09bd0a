-- The pairs that have the least lift and confidence.
{% from 'macros/measures.sql' import lift %}
{# Filters that DuckDB moves into the joins of `pairs` would make those inner joins again. #}
select *
from (select * from {{ pairs }} as pairs{{ as_it_stands() }}) as pairs
where {{ lift() }} {{ '> 1' if settings.min_lift is none else '>= ' ~ settings.min_lift | literal }}
    and {{ ratio('count', 'antecedent_count') }} >= {{ settings.min_confidence | literal }}
