-- One row per record below the header of a text file, if every record fits the header.
select *
from read_csv(
    {{ file.path | literal }},
    columns = { {% for title in header %}cell_{{ loop.index }}: 'varchar', {% endfor %} },
    skip = {{ start }}, delim = {{ file.separator | literal }}, quote = '"', escape = '"',
    header = false, auto_detect = false, strict_mode = true, hive_partitioning = false,
    compression = 'uncompressed'
)
