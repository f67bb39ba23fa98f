"""The subcommands of `mlreduce`, whose arguments cli.py declares."""
