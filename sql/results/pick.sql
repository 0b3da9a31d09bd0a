-- At most one row: the best rule of the pool that is still open.
select place, names from {{ pool }} where {{ still_open }} order by place asc limit 1
