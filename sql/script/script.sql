-- Frequent itemsets and association rules, by Apriori. Written by sqlmine for {{ dialect }}.
-- Run it as often as you like: each run counts the baskets anew, and replaces the result.
{% if dialect != 'spark' %}
begin;

{% if dialect == 'postgres' %}
set local client_encoding = 'UTF8';
set local client_min_messages = warning;
{{ lock_result(schema | literal if schema else 'current_schema()', prefix) }};
select set_config(name, wanted, true) from (
{% include 'dialects/postgres/settings.sql' %}

) as settings;

{% endif %}
-- Stop if an object that sqlmine did not make has one of the result's names.
select {{ fail("concat(name, ' exists and was not made by sqlmine. Choose another name.')") }}
from (
{% include 'dialects/%s/objects.sql' % dialect %}

) as objects
where {{ contains(names | map('lower') | list | literal, 'lower(name)') }}
    and comment is distinct from {{ comment | literal }};

{% endif %}
{% for name, select in steps.items() %}
{% if dialect == 'spark' %}
drop table if exists {{ name }};
{% endif %}
{{ create_scratch(name) }}
{{ select }};
{% if dialect == 'postgres' %}
{% if name == lines %}
{% include 'dialects/postgres/exact_items.sql' %}

{% endif %}
analyze {{ name }};
{% endif %}

{% endfor %}
{% if dialect == 'spark' %}
-- Stop, for want of a column, if an object that sqlmine did not make has one of the views' names.
{% set own_columns = [
    ['items', 'size', 'count', 'support'],
    ['antecedent_count', 'consequent_count', 'leverage', 'conviction', 'rule'],
    ['kulczynski', 'imbalance', 'zhang', 'improvement'],
    ['format_version', 'complete_from'],
] %}
{% for name in views %}
{% set columns = own_columns[loop.index0] %}
create view if not exists {{ name }} comment {{ comment | literal }} as
select {% for column in columns %}0 as {{ column }}{{ ', ' if not loop.last }}{% endfor %} where false;
select {{ columns | join(', ') }} from {{ name }} limit 0;
{% endfor %}

{% endif %}
-- Stop if an empty source would replace a result that has something in it.
create {{ 'view' if dialect == 'spark' else 'table' }} if not exists {{ run }}{{ ' comment ' ~ comment | literal if dialect == 'spark' }} as
select * from (
{{ tables[run] if dialect != 'spark' else 'select 0 as distinct_items' }}
) as run limit 0;
select {{ fail(empty_source | literal) }} from {{ run }} where {{ is_filled }} and {{ distinct_items }} = 0;

{% include 'dialects/%s/publish.sql' % dialect %}
{% for name in steps %}
drop table {{ name }};
{% endfor %}
{% if dialect != 'spark' %}

commit;
{% endif %}
