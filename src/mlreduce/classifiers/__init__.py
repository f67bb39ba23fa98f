"""Multi-label classifiers and the neighbour search and trees beneath them."""
