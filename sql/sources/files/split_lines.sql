-- One row per line of a text file that has no quotes, with its cells as an array.
select row_number() over () - 1 as record, {{ split("coalesce(line, '')", file.separator | literal) }} as cells
from read_csv(
    {{ file.path | literal }},
    columns = {line: 'varchar'}, delim = '', quote = '', escape = '', header = false,
    auto_detect = false, hive_partitioning = false, compression = 'uncompressed',
    max_line_size = {{ longest }}
)
