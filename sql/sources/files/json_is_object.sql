-- One row: whether the values are objects, which have keys.
select coalesce(bool_or(json_type(json) = 'OBJECT'), false) as is_object from {{ values }} as source
