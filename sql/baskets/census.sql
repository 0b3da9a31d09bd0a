-- Aggregates over the items: how many there are, and how many if letter case is ignored.
count({{ 'distinct ' if lines.segments }}item) as items,
{% if is_text %}
count(distinct {{ exact_text(lower_case(exact_text(cast('item', 'text')))) }}) as items_in_any_case,
{% endif %}
-- And for each size of basket, its lines and the number of such baskets.
(
    select {{ collect(array_of('lines, baskets')) }}
    from (select lines, count(*) as baskets from {{ keys }} as keys group by lines) as sizes
) as sizes
