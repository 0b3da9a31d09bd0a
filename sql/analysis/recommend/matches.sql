-- One row per basket and antecedent that it holds.
select group_id as basket, id from {{ counts }} as counts
