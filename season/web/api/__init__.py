"""The routes of the JSON API, by subject. Each only calls the league's commands and queries."""
