"""Measures rows for `benchmarks.release`, with the code and the benchmarks of the tree that it is started in.

It reads a row's name from each line of its input, and answers with that row's figures as a line of JSON.
"""

import json
import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory


def main(cache, scale):
    from benchmarks import surroundings

    # Both trees use the same peers and the same disk.
    surroundings.CACHE = Path(cache)
    from benchmarks.__main__ import figures
    from benchmarks.leagues import Bench

    with TemporaryDirectory(prefix="run-", dir=cache) as folder:
        bench = Bench(Path(folder), float(scale))
        for name in sys.stdin:
            with redirect_stdout(sys.stderr):
                measured = [asdict(figure) for figure in figures(name.strip(), bench)]
            print(json.dumps(measured), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
