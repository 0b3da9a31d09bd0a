-- One row per item that may be in min_count baskets. Sorting codes sorts their items.
select
    code,
    cast(row_number() over ({{ one_partition('lines') }}order by lines desc, code asc) as integer) as rank,
    item,
    lines
from (
    select
        cast(row_number() over ({{ one_partition('lines') }}order by {{ item_order(kind) }}) as integer) as code,
        item,
        lines
    from {{ item_rows }}
    where lines >= {{ min_count }}
) as coded
