"""From itemsets to rules, in SQL, for both miners."""
