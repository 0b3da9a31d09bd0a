-- One row per asked-for item that may be frequent.
{% from 'features/constraints/macros.sql' import typed %}
select code from {{ dictionary }} as dictionary where item in {{ typed(texts, item) }}
