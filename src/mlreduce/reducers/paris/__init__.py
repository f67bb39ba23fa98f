"""PARIS, and the search that IS and COOP share. Read `selector`, `blocks`, then `chc.evolve`.

A block is at most 1,024 training rows. A cell is one row's place in one label's training set. A
chromosome says which cells are selected: it has one column for each label, or one for whole rows,
and a column is a bit set of rows (`kernels/bits.py`). A pool is an array of chromosomes, and a slot
is an index into it. `state` is the random generator's (`kernels/draws.py`).
"""
