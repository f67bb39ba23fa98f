"""Two-class C4.5 for a search, which grows millions of trees on subsets of at most 1,024 rows.

The trees are those of the general code one folder up. Here a node's rows are a bit set, and its
splits are weighed sixteen at a time.
"""
