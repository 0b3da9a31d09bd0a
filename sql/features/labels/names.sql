-- One row per item and text that can name it: its id, its label as printed, a shared label alone,
-- and a label without the blanks around it. The lowest `way` is the most exact.
{% set id = exact_text(cast('item', 'text')) %}
{% set ending = "concat(' (', %s, ')')" % id %}
select {{ id }} as text, 1 as way, {{ id }} as id, label from {{ items }} as items
union distinct
select label, 2, {{ id }}, label from {{ items }} as items
union distinct
select substr(label, 1, length(label) - length({{ ending }})), 3, {{ id }}, label
from {{ items }} as items
where right(label, length({{ ending }})) = {{ ending }}
union distinct
select {{ trimmed('label') }}, 4, {{ id }}, label from {{ items }} as items
