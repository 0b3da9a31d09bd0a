-- One row per code of an ancestor, which nobody can buy.
select code
from {{ items }} as items
where {% for level in levels %}{{ ' or ' if not loop.first }}{{ text_from('item', 1, level | length + 1) }} = {{ (level ~ '=') | literal }}{% endfor %}
