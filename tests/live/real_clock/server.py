"""The `season` command, which stands still in one close: with all of it written, and none of it committed.

It does so once the file TRAP exists. Whichever process removes that file says where it stands in TRAP.sprung.
"""

import json
import os
import threading
from pathlib import Path

from sqlalchemy import func, select

from season.cli.main import main
from season.engine.store.tables import events
from season.engine.transaction import Writing

commit = Writing.commit


def commit_unless_trapped(tx):
    trap = Path(os.environ["TRAP"])
    if tx.actor == "calendar" and trap.exists():
        (after, *_), topic = tx._began, events.c.topic
        new = select(topic, func.count()).where(events.c.position > after).group_by(topic)
        if "cohort.finished.v1" in (written := dict(tx.db.execute(new).all())):
            trap.write_text(json.dumps({"pid": os.getpid(), "after": after, "written": written}))
            trap.rename(trap.with_suffix(".sprung"))
            threading.Event().wait()
    commit(tx)


if __name__ == "__main__":
    Writing.commit = commit_unless_trapped
    main()
