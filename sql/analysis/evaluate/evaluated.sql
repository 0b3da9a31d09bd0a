-- One row per rule, measured on other data. A measure that is 0/0 is NULL.
{% from 'macros/measures.sql' import rule_columns %}
select
{{ rule_columns(features, counts_may_be_0=true) }},
    baskets,
    mined_support,
    mined_confidence,
    mined_lift{{ ',\n    segment_number' if is_trend }}
from {{ rules }} as rules
