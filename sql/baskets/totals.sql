-- One row: the size of the source.
select
    count(*) filter (where kept) as baskets,
    coalesce(sum(lines), 0) as rows_read,
    coalesce(sum(lines) filter (where kept), 0) as lines,
    coalesce(sum({{ product('lines', '(lines - 1)') }} / 2) filter (where kept), 0) as line_pairs,
{% if lines.integer_key %}
    min(key_1) as lowest,
    max(key_1) as highest
{% else %}
    null as lowest,
    null as highest
{% endif %}
from {{ keys }}
