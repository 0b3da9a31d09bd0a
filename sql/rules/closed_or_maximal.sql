-- The same index, keeping only {{ kind }} itemsets: those that no itemset of one more item
-- {{ 'matches in count' if kind == 'closed' else 'holds' }}.
select id, size, {% for column in features.segment_columns %}{{ column }}, {% endfor %}codes, count, kept and covered.subset is null as kept
from {{ ids }} as ids
left join (
    select distinct splits.antecedent as subset
    from {{ splits }} as splits
{% if kind == 'closed' %}
    join {{ ids }} as subsets on subsets.id = splits.antecedent and subsets.count = splits.count
{% endif %}
) as covered on covered.subset = ids.id
