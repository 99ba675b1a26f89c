"""`python -m season` is the `season` command."""

from season.cli.main import main

main()
