"""Keeping a league running and safe: its scheduler, backups and exported logs."""
