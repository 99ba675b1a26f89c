"""Pictures, as SVG text that a page can embed under a strict content policy."""
