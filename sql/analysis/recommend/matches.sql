-- One row per basket and antecedent that it holds.
select word as basket, id from {{ holders }} as holders
