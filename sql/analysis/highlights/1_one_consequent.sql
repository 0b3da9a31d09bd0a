-- One row per rule with one consequent and a lift above 1.
{% from 'macros/measures.sql' import lift %}
select * from {{ rules }} as rules where {{ length('consequent') }} = 1 and {{ lift() }} > 1
