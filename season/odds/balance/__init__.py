"""What a rulebook does to a population of clubs over many seasons."""
