"""Frequent sequences: level by level in SQL, or by compiled prefix growth."""
