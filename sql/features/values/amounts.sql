-- One row per line of an item of the dictionary, with its values.
select basket, dictionary.code, {{ columns | join(', ') }}
from {{ baskets }} as lines
join {{ dictionary }} as dictionary
    on dictionary.item = lines.item{{ ' and dictionary.segment = lines.segment' if segmented }}
