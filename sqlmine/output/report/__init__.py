"""A result as a page and as charts."""
