-- One row per rule that does better than all its simpler rules.
select * from {{ rules }} as rules where {{ ratio('count', 'antecedent_count') }} > simpler_confidence
