"""What a run may add: segments, a hierarchy, labels, values and constraints on items."""
