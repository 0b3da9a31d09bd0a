-- One row per basket, with its segment as its group.
select basket, segment as group_id from {{ keys }} as keys
