-- Makes runs that write the same result take turns, until the transaction ends.
select pg_advisory_xact_lock(hashtext({{ schema | literal if schema else 'current_schema()' }}), hashtext({{ prefix | literal }}))
