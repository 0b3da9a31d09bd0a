-- One segment's dictionary, with codes that follow those of the segments before it.
select cast(code + {{ offset }} as {{ integer }}) as code, item, cast({{ segment }} as {{ integer }}) as segment from {{ dictionary }}
