"""García-Pedrajas and others, 2023: PARIS, partial instance and training set selection."""
