-- One row per rule of any level, with the best confidence among its simpler rules.
{% for level in levels %}
select antecedent, consequent, simpler_confidence from {{ level }}{{ ' union all' if not loop.last }}
{% endfor %}
