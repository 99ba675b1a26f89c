"""Founding a league in a browser, with the link that `season serve` prints where there is none."""
