"""FP-Growth: SQL streams integer pairs out, compiled kernels mine them, Arrow carries them back.

Importing this package's modules imports Numba, so only a job that needs them does.
"""
