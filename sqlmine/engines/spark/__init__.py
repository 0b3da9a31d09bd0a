"""Spark, in a classic session or over Spark Connect. Only public calls of PySpark are used."""
