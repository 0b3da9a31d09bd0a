{# An expression on a segment's row: the count from which all its itemsets were found. #}
coalesce(min_count, 0)
{%- if chosen.cut_short %} + case when segments.segment in ({{ chosen.cut_short | join(', ') }}) then 1 else 0 end{% endif %}
