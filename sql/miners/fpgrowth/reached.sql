-- Aggregates: the highest count to which a shard raised the threshold, if any did.
max(case when {{ length('codes') }} = 0 then count end) as raised_to
