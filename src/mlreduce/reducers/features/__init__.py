"""Methods that rank features."""
