{# The baskets that so many bits of a word stand for. merged_bits.sql explains the weights. #}
{% macro weighed(bits, word, is_weighted) -%}
{{ shift_left(cast(bits, 'bigint'), 'cast(%s as integer)' % bit_and(word, 31)) if is_weighted else bits }}
{%- endmacro %}
