"""A file that appears whole or not at all, and never in the place of another."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from domain.errors import Refusal
from season.engine.scratch import scratch_file
from season.engine.store.errors import StorageFailure


class FileExists(Refusal):
    pass


@contextmanager
def new_file(name: str | os.PathLike[str]) -> Iterator[Path]:
    """Write to the draft that this gives. Only its owner may read it, since a league holds secrets."""
    path = Path(os.path.expanduser(name))
    try:
        _require_free(path)
        with scratch_file(path.parent, ".season-draft-") as draft:
            draft.chmod(0o600)
            yield draft
            _sync(draft, os.O_RDWR)
            _publish(draft, path)
    except (OSError, ValueError) as error:
        raise unwritable(path, getattr(error, "strerror", None) or error) from error
    # Not every system can sync a folder.
    with suppress(OSError):
        _sync(path.parent, os.O_RDONLY)


def unwritable(path: str | os.PathLike[str], cause: object) -> StorageFailure:
    return StorageFailure(f"{path} was not written ({cause}); check its folder and the free space there")


def _require_free(path: Path) -> None:
    if str(path) == "-":
        raise FileExists("a copy cannot go to standard output; name a new file")
    if path.is_dir():
        raise FileExists(f"{path} is a folder; name a new file in it")
    # SQLite would apply an old league's write-ahead log to the new file.
    for taken in (path, Path(f"{path}-wal")):
        if os.path.lexists(taken):
            raise FileExists(f"{taken} exists, and is never overwritten; name a new file")


def _publish(draft: Path, path: Path) -> None:
    try:
        # Unlike a rename, a link fails if the name has been taken meanwhile.
        os.link(draft, path)
    except OSError:
        # Or the file system has no links.
        _require_free(path)
        draft.rename(path)


def _sync(path: Path, flags: int) -> None:
    descriptor = os.open(path, flags)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":
            import fcntl

            # There, fsync leaves the data in the drive's cache. Not every file system can do better.
            with suppress(OSError):
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)
