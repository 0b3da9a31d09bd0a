-- One row per item of these pairs, and one per pair.
{% set code, partner = cast('code', 'integer'), cast('partner', 'integer') %}
select antecedent_id as id, {{ array_of(code) }} as codes from {{ pairs }} as pairs
union distinct
select consequent_id, {{ array_of(partner) }} from {{ pairs }} as pairs
union distinct
select itemset_id, {{ array_of('least(%s, %s), greatest(%s, %s)' % (code, partner, code, partner)) }} from {{ pairs }} as pairs
