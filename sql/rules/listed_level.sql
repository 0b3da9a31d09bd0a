-- The rows of the first level.sql, from each antecedent's lists of its rules.
{% from 'rules/macros.sql' import listed_rules %}
{% set itemset = xor('antecedent', random_key('code', seed)) %}
select {{ itemset }} as itemset, size, count, {{ itemset }} as parent, code, antecedent
from (
    select
        id as antecedent,
        {{ listed_rules('code') | indent(8) }}
    from {{ listed }}
) as rules
