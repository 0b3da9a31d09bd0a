-- One row per rule, with the chance that its two confidences differ so much by luck.
select rules.*, p_value, least(p_value * {{ comparisons }}, 1) as adjusted_p_value
from {{ rules }} as rules
join {{ tests }} as tests using ({{ counts | join(', ') }})
