-- One row per record of data, with the wanted cells trimmed and under their names.
-- Empty records, repeats of the header and rows of totals are left out.
{% set whole_record = 'concat(%s)' % all_cells | join(', ') %}
with records as (
    select
{% for cell in wanted.values() %}
        {{ trimmed(cell, is_one_of_many) if trim else "nullif(%s, '')" % cell }} as wanted_{{ loop.index }},
{% endfor %}
        *
    from {{ cells }} as cells
)
select
{% if in_order %}
    sqlmine_record,
{% endif %}
{% for name in wanted %}
    wanted_{{ loop.index }} as {{ name | identifier }}{{ ',' if not loop.last }}
{% endfor %}
from records
-- Each test looks at one cell first, as putting a whole record together is slow.
where case
{% if total %}
    when {{ trimmed(total.cell) }} = {{ total.value | literal }}
        and replace({{ whole_record }}, ' ', '') = {{ total.whole | replace(' ', '') | literal }} then false
{% endif %}
{% if subtotals %}
    when ends_with({{ trimmed(all_cells[subtotals.position]) }}, {{ subtotals.ending | literal }}) then false
{% endif %}
    -- Keep it if any cell is not blank.
    when wanted_1 is null then {{ matches(whole_record, '[^\\s\\pZ]') }}
{% if header %}
    -- Keep it unless it repeats the header.
    when wanted_1 = {{ header.value | literal }} then {{ whole_record }} <> {{ header.whole | literal }}
{% endif %}
    else true
end
