"""The evolutionary search behind PARIS, IS and COOP: CHC, chromosomes and fitness."""
