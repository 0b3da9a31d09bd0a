-- One row per itemset and group, with the number of its baskets that hold the itemset.
select id, group_id, cast(sum({{ bit_count('bits') }}) as bigint) as count
from {{ holders }} as holders
join {{ groups.words }} as words on words.word = holders.word
group by id, group_id
