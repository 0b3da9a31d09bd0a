{# A whole run as statements. Each engine's script.sql extends this, and fills in the blocks. #}
-- Frequent itemsets and association rules, by Apriori. Written by sqlmine for {{ dialect.title }}.
-- Run it as often as you like: each run counts the baskets anew, and replaces the result.
{% block start %}
begin;
{% block settings %}{% endblock %}

-- Stop if an object that sqlmine did not make has one of the result's names.
select {{ fail("concat(name, ' exists and was not made by sqlmine. Choose another name.')") }}
from (
{% block objects %}{% endblock %}

) as objects
where {{ contains(names | map('lower') | list | literal, 'lower(name)') }}
    and comment is distinct from {{ comment | literal }};
{% endblock %}

{% for name, select in steps.items() %}
{% block before_step scoped %}{% endblock %}
{{ create_scratch(name) }}
{{ select }};
{% block after_step scoped %}{% endblock %}

{% endfor %}
{% block make_sure_of_run %}
create table if not exists {{ run }} as
select * from (
{{ result.tables[run] }}
) as run limit 0;
{% endblock %}
-- Stop if an empty source would replace a result that has something in it.
select {{ fail(empty_source | literal) }} from {{ run }} where {{ is_filled }} and {{ distinct_items }} = 0;

-- Highlights take tests that only sqlmine.mine runs. Those of an earlier run would be out of date.
drop view if exists {{ highlights }};
{% block drop_picks %}
drop table if exists {{ picks }};
{% endblock %}

{% block publish %}{% endblock %}
{% for name in steps %}
drop table {{ name }};
{% endfor %}
{% block end %}

commit;
{% endblock %}
