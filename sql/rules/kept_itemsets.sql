-- One row per frequent itemset. Those that are not kept serve as sides of rules, or as evidence
-- that a subset is not closed.
select
{% for column in found.features.segment_columns %}
    segments.{{ column }} as {{ column }},
{% endfor %}
    codes,{{ ' id,' if has_ids is defined and has_ids }}
    count,
    true
{% if max_size %}
        and {{ length('codes') }} <= {{ max_size }}
{% endif %}
{% for codes in sides if codes is not none %}
        and {{ overlaps('codes', codes | literal) }}
{% endfor %}
{% if found.apart_from %}
        and {{ element('codes', length('codes')) }} >= {{ found.apart_from }}
{% endif %}
        as kept
from {{ found.table }} as itemsets
{% if found.segments %}
join {{ found.dictionary }} as dictionary on dictionary.code = {{ element('codes', 1) }}
join {{ found.segments }} as segments on segments.segment = dictionary.segment
{% endif %}
where count >= {{ 'segments.min_count' if found.segments else found.min_count }}
