"""Spark, in a classic session or over Spark Connect. It makes no call into Java."""
