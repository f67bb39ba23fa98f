"""The kernels of Quinlan's C4.5, as in Weka's J48. Start at `tree.build_tree`.

`growing` divides the rows recursively, `splits` chooses each test by its gain ratio, `cuts` finds a
numeric feature's threshold, and `pruning` simplifies the grown tree. The other modules are there
for speed. `block` grows the same trees inside a search.

The kernels share these arguments:

matrix, cells: the training matrix, sorted once (`sorted_matrix.py`).
hist: the counts of the node being split (`histogram.py`).
nodes: the tree so far, and scratch space (`workspace.py`).
y: the class of every row of the matrix, numbered from 0.
width: only the features before this one may be tested, as a classifier chain needs.
xlogx: x log2 x for each count x. Entropies and gains are in bits times the node's rows, which makes
    them sums of its entries.
"""
