"""From numbered baskets to frequent itemsets. Miners know codes, and no item."""
