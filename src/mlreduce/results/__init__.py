"""Stored files, and the tables of a folder of scores."""
