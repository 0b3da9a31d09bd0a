-- Writes rows as Parquet.
copy (select * from {{ rows }}) to {{ path | literal }} (format parquet)
