-- Frequent itemsets and association rules, by Apriori. Written by sqlmine for {{ dialect }}.
-- Run it as often as you like: each run counts the baskets anew, and replaces the result.
{% if dialect != 'spark' %}
begin;

{% if dialect == 'postgres' %}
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
analyze {{ name }};
{% endif %}

{% endfor %}
{% include 'dialects/%s/publish.sql' % dialect %}
{% for name in steps %}
drop table {{ name }};
{% endfor %}
{% if dialect != 'spark' %}

commit;
{% endif %}
