"""One module a file format, and the steps that they share."""
