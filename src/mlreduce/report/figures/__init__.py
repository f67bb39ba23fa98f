"""One function a figure: each takes a study and returns a `Plot`."""
