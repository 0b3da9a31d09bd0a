{# Whether a row of the catalog is in a schema that the leading parts of a name can mean. #}
{% macro in_schema(qualifiers) -%}
{% if qualifiers %}
{% set path = qualifiers | join('.') | literal %}
lower(database_name || '.' || schema_name) = lower({{ path }})
    or (database_name = current_database() and lower(schema_name) = lower({{ path }}))
    or (lower(database_name) = lower({{ path }}) and schema_name = 'main')
{%- else %}
database_name = current_database() and schema_name = current_schema()
{%- endif %}
{%- endmacro %}
