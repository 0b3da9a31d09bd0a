-- The rows of Parquet files.
select * from read_parquet({{ paths | literal }}, union_by_name = true)
