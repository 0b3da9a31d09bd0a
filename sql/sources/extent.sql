-- Aggregates: the number of lines, and the bounds of the columns that are integers.
{% if lines.integer_key %}
min(key_1) as lowest_key,
max(key_1) as highest_key,
{% endif %}
{% if lines.item.kind == 'integer' %}
min(item) as lowest_item,
max(item) as highest_item,
{% endif %}
count(*) as lines
