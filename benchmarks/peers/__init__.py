"""What is run in the environments of the peers. Each prints its figures as JSON."""
