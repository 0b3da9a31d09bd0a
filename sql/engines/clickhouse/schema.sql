-- One row if the database exists.
select name from system.databases where name = {{ name | literal if name else 'currentDatabase()' }}
