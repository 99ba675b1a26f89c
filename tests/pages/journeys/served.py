"""The `season` command with few futures to its odds, which would else take every core at each table."""

from season.cli.main import main
from season.odds import futures

if __name__ == "__main__":
    futures.usual_futures = lambda *_: 20
    main()
