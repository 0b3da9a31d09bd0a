-- Level 0: the itemset of no items, which every basket holds.
select
    0 as id,
    {{ cast(baskets, 'bigint') }} as count,
    {{ no_integers() }} as codes,
    {{ no_integers() }} as optional
