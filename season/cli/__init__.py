"""The command line: a thin door onto the public API."""
