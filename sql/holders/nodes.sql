-- One row per node of the trie.
select distinct node, parent, item, depth from {{ paths }}
