"""What neither paper has: the compact model, and per-label search."""
