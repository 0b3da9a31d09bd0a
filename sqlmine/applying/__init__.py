"""Rules put to work on baskets: evaluating, comparing, recommending and drilling through."""
