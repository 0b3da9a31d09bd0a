-- The same lines, with an id in place of each label.
{% set text = exact_text(cast('item', 'text')) %}
select {% for column in lines.columns %}{{ 'coalesce(meant.id, %s) as ' % text if column == 'item' }}{{ column }}{{ ', ' if not loop.last }}{% endfor %}

from {{ lines.relation }} as lines
left join (select text, id from {{ meant }} as meant) as meant on meant.text = {{ text }}
