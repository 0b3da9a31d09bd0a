-- One row: a type's name, and the name and category of its values, or of an array's elements.
select
    format_type(own.oid, {{ modifier }}) as name,
    own.typcategory = 'A' as is_array,
    format_type(coalesce(element.oid, own.oid), {{ modifier }}) as base,
    coalesce(element.typcategory, own.typcategory)::text as category
from pg_type as own
left join pg_type as element on element.oid = own.typelem and own.typcategory = 'A'
where own.oid = {{ oid }}
