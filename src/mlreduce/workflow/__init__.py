"""What Snakemake's rules call."""
