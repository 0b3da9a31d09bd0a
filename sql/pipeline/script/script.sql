{# A whole run as statements. Each engine's script.sql extends this, and fills in the blocks. #}
-- {{ 'Frequent itemsets and association rules' if has_rules else 'What is bought together' }}, by Apriori. Written by sqlmine for {{ dialect.title }}.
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
{{ as_standard_sql(select) }};
{% block after_step scoped %}{% endblock %}

{% endfor %}
{% block make_earlier_result_readable %}
create table if not exists {{ last_table }}{{ described(comment) }} as
select * from (
{{ result.tables[last_table] }}
) as nothing limit 0;
{% endblock %}
-- Stop if an empty source would replace a result that has something in it.
select case when count(*) > 0 and {{ distinct_items }} = 0 then {{ fail(empty_source | literal) }} end
from {% block earlier_result %}{{ last_table }}{% endblock %}

where {{ is_filled }};

{% if has_rules %}
-- Highlights take tests that only sqlmine.mine runs. Those of an earlier run would be out of date.
drop view if exists {{ highlights }};
{% block drop_picks %}
drop table if exists {{ picks }};
{% endblock %}

{% endif %}
{% block publish %}{% endblock %}
{% for name in steps %}
drop table {{ name }};
{% endfor %}
{% block end %}

commit;
{% endblock %}
