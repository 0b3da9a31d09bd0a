-- One row per item, in the order of their codes.
select item from {{ dictionary }} order by code asc
