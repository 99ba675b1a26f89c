"""What may yet happen in a season: its futures, played from today and counted."""
