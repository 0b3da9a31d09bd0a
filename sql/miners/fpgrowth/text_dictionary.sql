-- The same dictionary, with items that compare exactly whatever the default collation is.
select code, {{ exact_text('item') }} as item from {{ dictionary }}
