"""Two-class C4.5 for a search, which grows millions of trees on subsets of at most 1,024 rows.

The trees are those of the general code one folder up, which is the easier to read. Here a node's
rows are a bit set, and its splits are weighed sixteen at a time. Start at `growing.grow`, and go on
to `choosing.best_split` and `pruning.prune`.

The kernels share these arguments:

nominal, numeric: the block's features (`layout.py`).
lists: the node's rows by each numeric feature, if these are sorted and not counted (`sorting.py`).
counts: those of the node being split. A "count" packs a number of rows and the number of positives
    among them into one integer (`counting.py`).
entropies, splits: that node's tables and candidate tests (`gains.py`).
nodes: the tree so far (`nodes.py`).
truth: the set of positive rows.
least: the rows that a test must leave on each side.
"""
