-- One row per line of a file that is not empty, with its cells as an array.
select items
from (
    select {{ filtered(mapped('string_split(line, ' ~ separator | literal ~ ')', 'trim(x)'), "x <> ''") }} as items
    from read_csv(
        {{ path | literal }}, auto_detect = false, header = false,
        columns = {line: 'varchar'}, delim = '', quote = '', escape = ''
    )
) as lines
where len(items) > 0
