-- One row per new step and event from which it can go on.
{% if gap is none %}
select id, size, count, customer, min(tick) as tick from {{ new }} as occurrences group by id, size, count, customer
{% else %}
select id, size, count, customer, tick from {{ new }} as occurrences
{% endif %}
