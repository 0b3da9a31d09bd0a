-- One row per confident rule. Parent is the antecedent before the last item moved over.
select splits.*
from {{ splits }} as splits
join {{ ids }} as antecedents on antecedents.id = splits.antecedent
where {{ ratio('splits.count', 'antecedents.count') }} >= {{ min_confidence | literal }}
{% if limit %}
{{ stop_after(limit) }}
{% endif %}
