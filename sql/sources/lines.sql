-- One row per record that is not empty, with its filled cells as a basket.
select items
from (
    select {{ filtered(mapped('cells', trimmed('x')) if trim else 'cells', "x <> ''") }} as items
    from {{ records }} as records
    where record >= {{ start }}
) as baskets
where {{ length('items') }} > 0
