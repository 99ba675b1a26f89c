"""Makes the pins in fixtures/release, from release 55be288 and never from today's code.

With that release checked out in RELEASE: `cd tests && PYTHONPATH=RELEASE python -m release`.
"""

import gzip
import logging
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import season

from . import leagues, pins, receipts, surface
from .books import BOOKS

if Path(season.__file__).parents[1] == pins.FIXTURES.parent:
    sys.exit("this is today's code; put a checkout of the release on PYTHONPATH")

logging.disable()
with TemporaryDirectory() as scratch:
    folder = Path(scratch)
    pins.save("names", surface.names())
    pins.save("error-codes", surface.error_codes())
    pins.save("command-line", surface.command_line())
    pins.save("openapi", surface.openapi(folder))
    with receipts.found(folder / "receipts.db") as league:
        pins.save("receipts", receipts.send_all(league, league.advance))
        league.backup(folder / "copy.db")
    (pins.FOLDER / "receipts.db.gz").write_bytes(gzip.compress((folder / "copy.db").read_bytes(), mtime=0))
    for name in BOOKS:
        pins.save(f"league-{name}", leagues.play(name, folder))
