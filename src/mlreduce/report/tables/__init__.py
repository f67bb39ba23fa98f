"""One function a table: each takes a study and returns a `Table`."""
