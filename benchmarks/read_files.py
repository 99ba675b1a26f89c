"""Times the table reader on members files of growing size: python benchmarks/read_files.py [ROWS...]"""

import resource
import sys
import tempfile
import time
from pathlib import Path

from season.files.exports import export
from season.files.grid import EXCEL_ROWS
from season.files.source import ReadOptions
from season.files.table import read_table
from season.league.inputs import MEMBERS


def measure(count: int, path: Path) -> None:
    members = ((f"c{n // 30}", f"m{n}", f"成员{n}", 1_000_000 + n * 7) for n in range(count))
    start = time.process_time()
    export(["club", "member", "name", "power"], members, path)
    written = time.process_time()
    sheet = read_table(path, MEMBERS, ReadOptions())
    read = time.process_time()
    assert (len(sheet.rows), sheet.problems) == (count, [])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{path.suffix:5} {count:>9,} rows: write {written - start:.1f} s, read {read - written:.1f} s,"
        f" peak {peak:.0f} MiB"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for count in map(int, sys.argv[1:] or (30_000, 300_000, 3_000_000)):
            for suffix in (".csv", ".xlsx") if count < EXCEL_ROWS else (".csv",):
                measure(count, Path(folder, "members" + suffix))
