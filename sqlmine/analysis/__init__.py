"""Questions that a finished result answers."""
