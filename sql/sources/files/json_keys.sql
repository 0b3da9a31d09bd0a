-- One row per key of the objects.
select distinct {{ explode('json_keys(json)') }} as key from {{ values }} as source
