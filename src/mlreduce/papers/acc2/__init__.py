"""Asim, Rehman and Shoaib, 2017: ACC2, a feature ranker for multi-label text."""
