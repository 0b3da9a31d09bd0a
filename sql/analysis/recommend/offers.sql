-- One row per antecedent and item that it can recommend, by its best rule. The lower the place,
-- the better.
{% from 'macros/measures.sql' import lift %}
{% set order = 'confidence desc, lift desc, code asc, %s asc, antecedent asc, consequent asc' % length('antecedent') %}
select *, cast(row_number() over ({{ one_partition('code') }}order by {{ order }}) as {{ integer }}) as place
from (
    select *, row_number() over (partition by antecedent_id, code order by {{ order }}) as choice
    from (
        select
            antecedent_id,
            antecedent,
            consequent,
            rule,
            {{ ratio('count', 'antecedent_count') }} as confidence,
            {{ lift() }} as lift,
            {{ explode('codes') }} as code
        from {{ rules }} as rules
        join (select id, codes from {{ itemsets }} as itemsets) as consequents on consequents.id = consequent_id
        where {{ lift() }} > {{ min_lift | literal }}
    ) as every_rule
) as offers
where choice = 1{{ ' and code not in %s' % ancestors if ancestors }}
