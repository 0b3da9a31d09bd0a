-- One row: what the open transaction has done besides reading. Nothing, if all are NULL or 0.
select
    txid_current_if_assigned() as transaction,
    case
        when txid_current_if_assigned() is null then null
        -- Without counts, no two looks at a transaction that has written may seem the same.
        when not current_setting('track_counts')::boolean then random()
        else (select sum(n_tup_ins + n_tup_upd + n_tup_del) from pg_stat_xact_all_tables)
    end as rows_written,
    (
        select count(*) from pg_locks
        where pid = pg_backend_pid() and locktype = 'relation'
            and mode not in ('AccessShareLock', 'SIReadLock')
    ) as locks,
    (select count(*) from pg_cursors where name <> '' and not is_holdable) as cursors
