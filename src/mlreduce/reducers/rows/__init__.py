"""Methods that keep whole rows."""
