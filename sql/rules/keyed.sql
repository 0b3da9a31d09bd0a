-- One row per itemset, with its items' random keys as its codes: another engine would draw others.
select id, size, {{ mapped('codes', random_key('x', index.seed)) }} as codes, count{{ ', baskets' if index.features.by }}
from {{ index.ids }} as ids
