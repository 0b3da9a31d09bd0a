-- One row per sequence, with its items in place of their codes, and as the text `a, b -> c`.
{% set arrays = {'items': 'item', 'labels': 'label'} if features.label else {'items': 'item'} %}
{% set link = "case when i = 1 then '' when %s = %s then ', ' else ' -> ' end" % (element('steps', 'i'), element('steps', 'i - 1')) %}
select
    {{ joined(mapped_with_position('labels' if features.label else 'items', 'concat(%s, %s)' % (link, cast('x', 'text'))), '') }} as sequence,
    {{ arrays | join(', ') }},
    steps,
    count,
    count_before,
    {{ cast(customers, 'bigint') }} as customers
from (
    {{ decoded(found, ['codes', 'steps', 'count', 'count_before'], dictionary, arrays) | indent(4) }}
) as decoded
