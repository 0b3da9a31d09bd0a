-- One row per node of the trie.
select distinct node, parent, code, depth from {{ paths }}
