"""Can a player get there at all, and what share does? One report for stories and for levels."""
