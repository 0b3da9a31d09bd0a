-- One row per item that may be in min_count baskets. Sorting codes sorts their items.
select
    code,
    cast(row_number() over ({{ one_partition('lines') }}order by {{ 'case when item >= %d then 1 else 0 end asc, ' % apart_from if apart_from }}lines desc, code asc) as {{ integer }}) as rank,
    item,
{% if segments %}
    segment,
    min_count,
{% endif %}
    lines
from (
    select
        cast(row_number() over ({{ one_partition('lines') }}order by {{ 'segment asc, ' if segments }}{{ item_order(kind) }}) as {{ integer }}) as code,
        item,
{% if segments %}
        segment,
        min_count,
{% endif %}
        lines
    from {{ item_rows }} as items
{% if segments %}
    join {{ segments }} as segments using (segment)
{% endif %}
    where lines >= {{ 'min_count' if segments else min_count }}
) as coded
