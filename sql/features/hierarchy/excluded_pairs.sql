-- One row per two items of the dictionary that no itemset may hold together, the rarer first.
select distinct rarer.code as code, rarer.rank as rank, commoner.code as other_code, commoner.rank as other_rank
from (
    select item, ancestor as other from {{ lineage }}
    union all
    select ancestor, item from {{ lineage }}
) as pairs
join {{ dictionary }} as rarer on rarer.item = pairs.item
join {{ dictionary }} as commoner
    on commoner.item = pairs.other{{ ' and commoner.segment = rarer.segment' if segmented }}
where commoner.rank < rarer.rank
