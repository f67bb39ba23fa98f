"""Reading, fetching, describing and splitting datasets."""
