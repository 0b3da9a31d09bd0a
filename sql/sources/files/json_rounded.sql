-- One row: for each of these places, whether it has a number too large for a float to keep whole.
{% macro largest(value, path) -%}
{% if not path %}abs({{ value }})
{%- elif path[0] %}{{ largest('(%s).%s' % (value, path[0] | identifier), path[1:]) }}
{%- else %}list_max({{ mapped(value, largest('x', path[1:])) }})
{%- endif %}
{%- endmacro %}
select [
{% for place in places %}
    max({{ largest(place[0] | identifier, place[1:]) }}) >= 2 ** 53,
{% endfor %}
] as rounded
from {{ rows }}
