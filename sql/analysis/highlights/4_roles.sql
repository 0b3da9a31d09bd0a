-- One row per item of the shortlist, with the lowest code of the items that nearly always come with
-- it, and the lowest code that it has in any segment.
with singles as (
    select singles.code, singles.count, items.item
    from (select {{ element('codes', 1) }} as code, count from {{ itemsets }} as itemsets where {{ length('codes') }} = 1) as singles
    join {{ items }} as items on items.code = singles.code
    where singles.code in (select {{ explode('codes') }} from {{ judged }})
),
twins as (
    select later.code as code, min(earlier.code) as twin
    from (select codes, count from {{ itemsets }} as itemsets where {{ length('codes') }} = 2) as pairs
    join singles as earlier on earlier.code = {{ element('codes', 1) }}
    join singles as later on later.code = {{ element('codes', 2) }}
    where pairs.count >= {{ twins | literal }} * greatest(earlier.count, later.count)
    group by later.code
)
select singles.code, coalesce(twin, singles.code) as twin, min(singles.code) over (partition by item) as shared
from singles
left join twins on twins.code = singles.code
