"""The league itself: its commands, projections and queries."""
