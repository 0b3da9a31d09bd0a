-- One row per itemset and group, with the number of its baskets that hold the itemset.
{% if baskets %}
select id, group_id, cast(sum({{ bit_count('bits') }}) as {{ bigint }}) as count
from {{ holders }} as holders
join (
    select {{ shift_right('number', 6) }} as word, group_id from {{ baskets }} where place % 64 = 0
) as words on words.word = holders.word
group by id, group_id
{% else %}
select id, word as group_id, 1 as count from {{ holders }} as holders
{% endif %}
