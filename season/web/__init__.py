"""The league over HTTP: an API for programs, feeds, and pages for people."""
