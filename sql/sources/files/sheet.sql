-- One row per row of a sheet, with its cells as an array. Names that look the same become the same.
select record, array[
{% for name in names %}
    nfc_normalize(translate({{ name | identifier }}, {{ spaces | literal }}, {{ (' ' * spaces | length) | literal }})),
{% endfor %}
] as cells
from {{ sheet }}
