-- One row: for each column, whether it has a date or a decimal that Arrow or Python lacks.
select
{% for name, type in columns.items() %}
{% if type.may_exceed_arrow %}
    bool_or(cast({{ name }} as text) ~* 'infinity|NaN|BC|[0-9]{5}-') as {{ name }}
{%- else %}
    bool_or(false) as {{ name }}
{%- endif %}{{ ',' if not loop.last }}
{% endfor %}
from {{ rows }}
