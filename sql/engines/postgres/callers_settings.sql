-- One row per setting that the caller may have changed, with its value; the role last.
-- PostgreSQL lists no custom setting, so those are the ones that row security depends on.
select name, current_setting(name, true) as value
from (
    select name from pg_settings where source = 'session' and name not like 'transaction%'
    union distinct
    select (regexp_matches(concat(qual, with_check), 'current_setting[(]''([^'']+)''', 'g'))[1]
    from pg_policies
    union distinct
    select 'role'
) as names
where name <> 'client_encoding' and current_setting(name, true) is not null
order by name = 'role' asc
