true
{% if used_up %}
        and not {{ overlaps('names', used_up | literal) }}
{% endif %}
{% for names in picked %}
        and names <> {{ names | literal }}
{% endfor %}
