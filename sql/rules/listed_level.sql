-- The rows of the first level.sql, from each antecedent's lists of its rules.
{% set itemset = xor('antecedent', random_key('code', seed)) %}
select {{ itemset }} as itemset, size, count, {{ itemset }} as parent, code, antecedent
from (
    select
        id as antecedent,
        cast({{ length('codes') }} + 1 as integer) as size,
        cast({{ explode('rule_counts') }} as bigint) as count,
        {{ explode('rule_codes') }} as code
    from {{ listed }}
) as rules
