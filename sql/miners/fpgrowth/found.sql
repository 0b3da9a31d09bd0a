-- One row per itemset that a shard found.
select codes, count from {{ found }} where {{ length('codes') }} > 0 and count >= {{ min_count }}
