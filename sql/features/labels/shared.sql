-- Some of the items whose label, as it was given, names others too.
select text, label from {{ meant }} as meant where sharers > 1 order by text asc, label asc limit 30
