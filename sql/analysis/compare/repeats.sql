-- The same rules, with how many of their baskets count as one, because customers come again.
{% if not by_customer %}
select *, {{ cast(1, 'double') }} as repeats from {{ rules }}
{% else %}
-- A basket with the antecedent pulls on the difference by (is in a - share_a) * (has the consequent
-- - confidence). Repeats are the squared pulls of whole customers, over those of single baskets.
-- A large customer draws the confidence towards their own, so each pull is scaled up to undo that.
{% macro undoing(own) %}{{ ratio('in_both', 'greatest(in_both - %s, 1)' % own) }}{% endmacro %}
{% macro weight(counts) -%}
(((1 - share_a) * {{ counts }}.in_a - share_a * {{ counts }}.in_b) * {{ undoing('antecedents.in_a - antecedents.in_b') }})
{%- endmacro %}
with by_customer as (
    select id, group_id, sum(in_a) as in_a, sum(in_b) as in_b
    from (
        select id, group_id, count as in_a, 0 as in_b from {{ by_customer[0] }}
        union all
        select id, group_id, 0, count from {{ by_customer[1] }}
    ) as counts
    group by id, group_id
),
pooled as (
    select
        *,
        antecedent_count_a + antecedent_count_b as in_both,
        {{ ratio('antecedent_count_a', '(antecedent_count_a + antecedent_count_b)') }} as share_a,
        {{ ratio('(count_a + count_b)', '(antecedent_count_a + antecedent_count_b)') }} as confidence
    from {{ rules }}
),
-- A customer's pull is that of the whole rule's baskets, less confidence times the antecedent's.
-- Its square is summed in two parts, so that no rule is joined to all its antecedent's customers.
of_antecedents as (
    select antecedent_id, sum(power({{ weight('antecedents') }}, 2)) as squares
    from (select distinct antecedent_id, share_a, in_both from pooled) as pooled
    join by_customer as antecedents on antecedents.id = antecedent_id
    group by antecedent_id
),
of_wholes as (
    select
        antecedent_id,
        itemset_id,
        sum({{ weight('wholes') }} * ({{ weight('wholes') }} - 2 * confidence * {{ weight('antecedents') }})) as squares,
        max(case when difference < 0 then wholes.in_a else wholes.in_b end) as top_customer_count
    from pooled
    join by_customer as wholes on wholes.id = itemset_id
    join by_customer as antecedents on antecedents.id = antecedent_id and antecedents.group_id = wholes.group_id
    group by antecedent_id, itemset_id
)
select
    pooled.*,
    case
        -- One customer has most of the rule's baskets in the segment where it is stronger.
        when top_customer_count > 1 and 2 * top_customer_count > case when difference < 0 then count_a else count_b end
        then {{ cast('in_both', 'double') }}
        else greatest(1, coalesce(
            (of_wholes.squares + power(confidence, 2) * of_antecedents.squares) / power({{ undoing(1) }}, 2) / nullif(
{% for side, share in (('a', '1 - share_a'), ('b', 'share_a')) %}
                {{ '+ ' if loop.last }}power({{ share }}, 2) * (count_{{ side }} * power(1 - confidence, 2) + (antecedent_count_{{ side }} - count_{{ side }}) * power(confidence, 2))
{% endfor %}
            , 0),
        1))
    end as repeats
from pooled
join of_antecedents on of_antecedents.antecedent_id = pooled.antecedent_id
join of_wholes on of_wholes.antecedent_id = pooled.antecedent_id and of_wholes.itemset_id = pooled.itemset_id
{% endif %}
