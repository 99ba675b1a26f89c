"""Questions answered from the read models."""
