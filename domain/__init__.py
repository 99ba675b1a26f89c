"""What happens in a league: aggregates, events and rules. No I/O, no clock, no dice of its own."""
