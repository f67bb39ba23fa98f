"""Methods that shrink a training set. Start at `reduction`, then `base` and `composition`."""
