"""A folder for each paper: its sets of methods, its claims, its printed numbers and its outputs.

A folder is found by its `outputs.py`, which defines `CHAPTER`; see `mlreduce.report.chapter`.
"""
