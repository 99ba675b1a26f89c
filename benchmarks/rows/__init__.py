"""One module for each row of the table. Its `measure` yields the figures."""
