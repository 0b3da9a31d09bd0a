-- One row per setting that no longer has its earlier value, with that value, in the same order.
select name, value
from (
    values
{% for setting in before %}
        ({{ loop.index }}, {{ setting.name | literal }}, {{ setting.value | literal }}){{ ',' if not loop.last }}
{% endfor %}
) as before (place, name, value)
where current_setting(name, true) is distinct from value
order by place asc
