{# An id that no sequence of another size, or of the other kind, has. #}
{% macro new_id(size, is_one_step) %}{{ cast(row_id(), 'bigint') }} * 65536 + {{ 2 * size + is_one_step }}{% endmacro %}

{# Time is cut into periods as long as the gap, so that the next step is in the same period or the
   one after it. That gives the join a key, and spares it all of a customer's other events. #}
{% macro period(tick, gap) %}{{ quotient(tick, [gap, 1] | max) }}{% endmacro %}

{# The occurrences of steps, each under the periods from which it may be reached. #}
{% macro reachable(occurrences, gap) -%}
{% if gap is none %}{{ occurrences }}
{%- else %}(
    select id, size, count, customer, tick, {{ period('tick', gap) }} - back as period
    from {{ occurrences }} as occurrences
    cross join (select 0 as back union all select 1) as periods
)
{%- endif %}
{%- endmacro %}

{# That a row of `steps` can follow a row of `ends`: the keys of their join, and the rest. #}
{% macro near(gap) %}steps.customer = ends.customer{{ ' and steps.period = ' ~ period('ends.tick', gap) if gap is not none }}{% endmacro %}
{% macro follows(gap) %}steps.tick > ends.tick{{ ' and steps.tick <= ends.tick + %d' % gap if gap is not none }}{% endmacro %}
