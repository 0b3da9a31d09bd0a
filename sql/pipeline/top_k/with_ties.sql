-- The itemsets above a count, and those of a search at that count, in the second's codes.
{% set new_codes %}(
    select earlier.code, coalesce(later.code, 0) as new_code
    from {{ above.dictionary }} as earlier
    left join {{ tied.dictionary }} as later on later.item = earlier.item
){% endset %}
select codes, count from {{ tied.table }} as tied where count = {{ count }}
union all
select recoded, count
from (
{{ decoded(above.table, ['codes', 'count'], new_codes, {'recoded': 'new_code'}) }}
) as above
where count > {{ count }}
