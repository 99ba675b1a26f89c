"""The `League` object: thin methods over commands and queries."""
