-- One row per rule whose table passed the test.
select rules.*, tests.p_value, tests.adjusted_p_value
from {{ rules }} as rules
join {{ tests }} as tests
    on tests.count = rules.count
    and tests.antecedent_count = rules.antecedent_count
    and tests.consequent_count = rules.consequent_count
    and tests.size = {{ length('antecedent') }} + {{ length('consequent') }}
