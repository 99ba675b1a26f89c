"""Taking a person out of a league for good: the one rewrite of the log."""
