"""Tables, figures, verdicts and the page, drawn from a folder of scores."""
