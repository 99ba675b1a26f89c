"""What can happen, and how often: in a story, a level or a league."""
