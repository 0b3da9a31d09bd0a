{# The baskets that so many bits of a word stand for. merged_bits.sql explains the weights. #}
{% macro weighed(bits, word, is_weighted) -%}
{{ shift_left(cast(bits, 'bigint'), cast(bit_and(word, 31), 'integer')) if is_weighted else bits }}
{%- endmacro %}
