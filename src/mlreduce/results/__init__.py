"""Stored files, score tables and their migrations."""
