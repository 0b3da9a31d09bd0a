-- One row per frequent item, counted from its words.
{% from 'miners/apriori/macros.sql' import weighed %}
{% set baskets = weighed('ones', 'word', is_weighted) %}
select 0 as parent, id as sibling, id as rank, cast(sum({{ baskets }}) as {{ bigint }}) as count
from (
    select id, word, {% for lane in range(lanes) %}{{ ' + ' if lane }}{{ bit_count('bits_' ~ lane) }}{% endfor %} as ones
    from {{ words }}
) as counted
group by id
having sum({{ baskets }}) >= {{ min_count }}
