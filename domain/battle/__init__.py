"""One battle, from entry to result: its map, rules, actions and events."""
