"""The `season` command with few futures to its odds, which would else take every core at each table."""

from functools import partialmethod

from season import League
from season.cli.main import main

if __name__ == "__main__":
    League.odds = partialmethod(League.odds, futures=20)
    main()
