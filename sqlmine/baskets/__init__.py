"""From lines to numbered baskets and a dictionary of items."""
