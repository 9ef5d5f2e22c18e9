"""Helpers that run in the user's kernel, where they arrive as text (see `loader.py`).

The package has another name there, so imports between its modules are relative.
"""
