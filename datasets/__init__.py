"""Example data, and a generator of more."""
