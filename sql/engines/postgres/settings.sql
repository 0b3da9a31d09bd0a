-- One row per setting to change for the length of a statement: its value, and the one it needs.
-- The planner cannot foresee how many rows a level has, and hash joins are safe at any size.
select name, current_setting(name) as before, wanted
from (
    values
        ('jit', 'off'),
        ('enable_nestloop', 'off'),
        ('enable_mergejoin', 'off'),
        ('cursor_tuple_fraction', '1'),
        ('default_statistics_target', '10'),
        ('work_mem', case when pg_size_bytes(current_setting('work_mem')) < 2 ^ 27 then '128MB' end)
) as settings (name, wanted)
where wanted <> current_setting(name)
