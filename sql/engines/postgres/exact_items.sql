{# Makes any type of text, such as citext or char(n), the plain text that mine() would see. #}
{% set convert %}
begin
    if exists (
        select from pg_attribute join pg_type on pg_type.oid = atttypid
        where attrelid = '{{ lines }}'::regclass and attname = 'item' and typcategory = 'S'
    ) then
        alter table {{ lines }} alter item type text collate "C";
    end if;
end
{%- endset %}
do {{ convert | literal }};
