-- One row per index of a table.
select indexrelid from pg_index where indrelid = to_regclass({{ table | literal }})
