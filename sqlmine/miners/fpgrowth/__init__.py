"""FP-Growth: SQL streams integer pairs out, compiled kernels mine them, Arrow carries them back.

Every module here imports Numba, so only a job that needs them imports them.
"""
