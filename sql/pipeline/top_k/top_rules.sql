-- The {{ k }} commonest rules. Ties go to confidence, then to fewer items, then to the items' order.
{% set order %}
    count desc,
    antecedent_count asc,
    {{ length('antecedent_codes') }} + {{ length('consequent_codes') }} asc,
    antecedent_codes asc,
    consequent_codes asc
{% endset %}
{% if features.by %}
select *
from (select *, row_number() over (partition by segment order by {{ order }}) as place from {{ rules }} as rules) as ranked
where place <= {{ k }}
{% else %}
select *
from {{ rules }} as rules
order by
{{ order }}limit {{ k }}
{% endif %}
