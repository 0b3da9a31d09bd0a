"""The steps of a run, in order. Start with `mining.py`."""
