-- One row per stratum of a segment, with its number of baskets.
select segment, group_id, count(*) as baskets from {{ sizes }} group by segment, group_id
