-- One row per highlight.
{% for pool, places in picks.items() %}
select * from {{ pool }} where place in ({{ places | join(', ') }}){{ ' union all' if not loop.last }}
{% endfor %}
