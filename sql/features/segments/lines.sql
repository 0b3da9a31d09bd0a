-- The same lines, with the number of their segment in place of its values.
select segment, {{ lines.columns | reject('in', by) | join(', ') }}
from {{ lines.relation }} as lines
join {{ segments }} as segments
    on {% for column in by %}{{ ' and ' if not loop.first }}{{ same('segments.' ~ column, 'lines.' ~ column) }}{% endfor %}
