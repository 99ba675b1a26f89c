"""Read models: tables that are written from events alone."""
