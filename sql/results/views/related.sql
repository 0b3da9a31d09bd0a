-- One row per item and partner that is bought with it, the best first.
select
    item as item,
    rank as rank,
    related_item as related_item,
    count as count,
    confidence as confidence,
    lift as lift,
    leverage as leverage{{ ',\n    label as label,\n    related_label as related_label' if features.label }}
from {{ tables.related }} as related
