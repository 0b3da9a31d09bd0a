-- One row per segment that has rules, with their number.
select segment, count(*) as rules from {{ measured }} group by segment
