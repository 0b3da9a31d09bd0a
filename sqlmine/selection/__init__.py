"""Which itemsets and rules a run keeps: constraints, kinds and top_k."""
