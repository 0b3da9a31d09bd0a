-- One row per rule whose table passed the test.
select rules.*, p_value, adjusted_p_value
from {{ rules }} as rules
join {{ tests }} as tests
    on {% for column in columns %}{{ ' and ' if not loop.first }}tests.{{ column }} = rules.{{ column }}{% endfor %}
