-- Aggregates: whether any two itemsets drew the same id, and the largest size.
count(distinct id) as distinct_ids,
coalesce(max(size), 1) as largest
