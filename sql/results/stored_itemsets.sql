-- One row per itemset, with its items in place of their codes.
{% set columns = ['id'] * (chosen.rules is not none) + ['codes', 'count', 'kept'] + features.segment_columns %}
{% set arrays = {'items': 'item', 'labels': 'label'} if features.label else {'items': 'item'} %}
select
    {{ arrays | join(', ') }},
    {{ 'id' if chosen.rules else cast('null', 'bigint') }} as id,
    codes,
    count,
    kept,
{% if features.by %}
    segment,
{% endif %}
    {{ cast(chosen.baskets, 'bigint') }} as baskets
from (
{{ decoded(chosen.itemsets, columns, chosen.found.dictionary, arrays) }}
) as decoded
