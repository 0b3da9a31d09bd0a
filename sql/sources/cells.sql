-- One row per record that is not empty, the header again or a total, with the wanted cells trimmed.
{% set everything %}concat({% for title in header %}cell_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}){% endset %}
select {{ 'sqlmine_record, ' if in_order }}{% for name in positions %}wanted_{{ loop.index }} as {{ name | identifier }}{{ ', ' if not loop.last }}{% endfor %}

from (
    select *{% for position in positions.values() %},
        {{ trimmed('cell_' ~ position, look_first=positions | length < 50) if trim else "nullif(cell_%d, '')" % position }} as wanted_{{ loop.index }}{% endfor %}

    from {{ cells }} as cells
) as records
where case
{% if total %}
{% set at = total.index(total | select | first) %}
    when {{ trimmed('cell_%d' % ([at + 1, header | length] | min)) }} = {{ total[at] | literal }}
        and replace({{ everything }}, ' ', '') = {{ total | join | replace(' ', '') | literal }} then false
{% endif %}
    when wanted_1 is null then regexp_matches({{ everything }}, '[^\s\pZ]')
{% if header | length > 1 %}
    when wanted_1 = {{ header[positions.values() | first - 1] | literal }}
        then {{ everything }} <> {{ header | join | literal }}
{% endif %}
    else true
end
