-- One row per line of a source with one key. Integers that lie close together are counted from 0,
-- and a missing item then gets the number after the last.
{% from 'macros/numbers.sql' import from_zero %}
select
    {{ from_zero('key_1', extent.keys) if extent.keys else 'key_1' }} as basket,
    {{ 'coalesce(%s, %d)' % (from_zero('item', extent.items), extent.items | length) if extent.items else 'item' }} as item
from {{ lines.relation }} as source
where key_1 is not null
