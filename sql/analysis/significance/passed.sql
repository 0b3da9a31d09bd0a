-- One row per rule whose table passed the test.
select rules.*, p_value, adjusted_p_value
from {{ rules }} as rules
join {{ tests }} as tests
    on {% for column in ('count', 'antecedent_count', 'consequent_count', 'baskets') %}tests.{{ column }} = rules.{{ column }} and {% endfor %}

    tests.size = {{ length('antecedent') }} + {{ length('consequent') }}
