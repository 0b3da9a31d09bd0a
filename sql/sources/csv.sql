-- One row per record of a CSV file. Cells are trimmed text, and empty ones are NULL.
select {% for name in names %}{{ ', ' if not loop.first }}nullif(trim(cell_{{ loop.index }}), '') as {{ name | identifier }}{% endfor %}

from read_csv(
    {{ path | literal }}, auto_detect = false, header = true,
    columns = { {% for name in names %}cell_{{ loop.index }}: 'varchar', {% endfor %} }
)
