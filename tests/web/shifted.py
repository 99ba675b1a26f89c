"""The `season` command on a clock that runs at the real speed, ahead by the seconds in a file."""

import os
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import season
from season.cli.main import main
from season.web import delivery


def now():
    return datetime.now(UTC) + timedelta(seconds=float(Path(os.environ["SHIFT_FILE"]).read_text()))


def set_to(moment):
    draft = Path(os.environ["SHIFT_FILE"] + ".new")
    draft.write_text(str((moment - datetime.now(UTC)).total_seconds()))
    draft.replace(os.environ["SHIFT_FILE"])


if __name__ == "__main__":
    # A killed server's turn at a webhook runs out sooner.
    delivery.TURN, delivery.SENDING, delivery.ANSWER_SECONDS = timedelta(seconds=3), timedelta(seconds=0.5), 2
    season.open = partial(season.open, clock=now)
    main()
