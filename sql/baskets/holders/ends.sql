-- One row per itemset, with the node at the end of its path: the XOR of every step.
select id, {{ xor_of_all(xor('node', 'parent')) }} as node from {{ paths }} group by id
