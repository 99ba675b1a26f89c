"""Grand Line."""
