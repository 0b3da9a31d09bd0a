-- One row per rule and segment of other data.
select rules.*, segments.segment as segment, segment_number{% for column in features.by_columns %}, segments.{{ column }} as {{ column }}{% endfor %}

from {{ rules }} as rules
cross join {{ segments }} as segments
