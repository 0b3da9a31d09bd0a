-- The same lines, with the text of their time as a number or a timestamp. Only DuckDB runs this.
{% from 'sources/cell_types/spelled.sql' import spelled %}
{% set has_zone = matches('trim(cell)', '\\d:\\d\\d[\\d:.]* ?(Z|UTC|[-+]\\d\\d(:?\\d\\d)?)$') %}
select lines.* replace (parsed.value as by_1)
from {{ lines.relation }} as lines
left join (
    select
        cell,
{% if fit.spelling == 'iso' %}
        -- A cast to timestamp would drop the zone, and keep the time on the clock.
        case when {{ has_zone }} then make_timestamp(epoch_us(try_cast(cell as timestamptz)))
            else {{ spelled('cell', fit.spelling) }} end as value
{% else %}
        {{ spelled('cell', fit.spelling) }} as value
{% endif %}
    from {{ fit.cells }}
) as parsed on parsed.cell = {{ cast('lines.by_1', 'text') }}
