-- One row per code, in order, with its random key.
select {{ random_key('code', seed) }} as key from {{ dictionary }} order by code asc
