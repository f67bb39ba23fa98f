"""Methods that replace groups of rows by new rows."""
