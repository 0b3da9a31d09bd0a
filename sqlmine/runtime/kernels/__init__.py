"""How loops become machine code.

Every module here but `cache_files` imports Numba, so only a job that needs them imports them.
"""
