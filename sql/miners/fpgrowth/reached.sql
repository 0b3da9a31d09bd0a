-- One row: the count from which every shard found all its itemsets.
select max(count) as min_count from {{ found }} where {{ length('codes') }} = 0
