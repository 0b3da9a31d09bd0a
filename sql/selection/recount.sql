-- The same itemsets. Those that are not kept were counted in only some baskets, so count them in all.
with members as (
    select itemset, {{ length('codes') }} as size, {{ explode('codes') }} as code from {{ others }}
),
-- Only the words of an itemset's rarest item can hold it.
rarest as (
    select itemset, min(words * 2147483648 + code) % 2147483648 as code
    from members
    join (select id as code, count(*) as words from {{ words }} group by id) as spread using (code)
    group by itemset
),
shared as (
    select
        members.itemset,
{% for lane in range(lanes) %}
        {{ '+ ' if lane }}{{ bit_count('bit_and(words.bits_%d)' % lane) }}{{ ' as baskets' if loop.last }}
{% endfor %}
    from members
    join rarest on rarest.itemset = members.itemset
    join {{ words }} as guide on guide.id = rarest.code
    join {{ words }} as words on words.id = members.code and words.word = guide.word
    group by members.itemset, words.word
    having count(*) = min(size)
)
select codes, cast(sum(baskets) as bigint) as count
from {{ others }}
join shared using (itemset)
group by itemset, codes
union all
select codes, count from {{ itemsets }} as itemsets where kept
