-- One row per given text and item that it names in the most exact way.
select text, id, label, sharers
from (
    select *, count(*) over (partition by text, way) as sharers, min(way) over (partition by text) as best_way
    from (
{% include 'features/labels/names.sql' %}

    ) as names
    where text in (select text from {{ texts }} as texts)
) as named
where way = best_way
