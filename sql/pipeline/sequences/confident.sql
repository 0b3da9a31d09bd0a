-- The same sequences, if they have several steps, and the last is taken often enough.
select *
from {{ found }} as found
where {{ ratio('count', 'nullif(count_before, 0)') }} >= {{ settings.min_confidence | literal }}
