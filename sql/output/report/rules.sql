-- One row per rule of the report, with its sides as codes.
{% from 'output/report/macros.sql' import escaped %}
with sides as (
    select id, codes from {{ itemsets }} as itemsets
),
kept as (
{% if turns %}
    select *
    from {{ measured }} as rules
    join {{ turns }} as turns using (antecedent_id, consequent_id)
    order by turn asc, extra desc, antecedent_id asc, consequent_id asc
    limit {{ n }}
{% else %}
    select *, 0 as turn from {{ measured }}
{% endif %}
)
select
    kept.*,
    antecedents.codes as antecedent,
    consequents.codes as consequent,
    {{ escaped('rule', 90) if with_text else "''" }} as hover
from kept
join sides as antecedents on antecedents.id = kept.antecedent_id
join sides as consequents on consequents.id = kept.consequent_id
{% if with_text %}
join (select antecedent_id as left_id, consequent_id as right_id, rule from {{ rules }} as rules) as texts
    on left_id = kept.antecedent_id and right_id = kept.consequent_id
{% endif %}
