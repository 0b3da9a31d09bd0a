-- The same itemsets, keeping the {{ k }} commonest. Ties go to fewer items, then to the items' order.
select
{% for column in features.segment_columns %}
    {{ column }},
{% endfor %}
    codes,
    count,
    kept and row_number() over (
        {{ 'partition by segment ' if features.by else one_partition('count') }}order by kept desc, count desc, {{ length('codes') }} asc, codes asc
    ) <= {{ k }} as kept
from {{ itemsets }} as itemsets
