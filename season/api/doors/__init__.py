"""What only the command line and the server need. Unlike the names in `season`, none of it is promised."""
