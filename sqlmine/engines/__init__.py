"""The databases that sqlmine works in."""
