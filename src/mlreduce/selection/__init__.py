"""Selection of rows, or of single cells, of a training set."""
