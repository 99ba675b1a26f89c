"""Folders for work in progress. One that a killed process has left is cleared by the next."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def scratch_file(parent: Path, prefix: str) -> Iterator[Path]:
    """An empty file in a folder of its own, which only its owner may enter."""
    # Slow to import, and few commands need it.
    from filelock import FileLock

    for left in parent.glob(f"{prefix}*"):
        # A draft is made only under its folder's lock, which the system lets go of when the process dies.
        with suppress(OSError):
            if not left.is_symlink() and (left / "draft").exists():
                with FileLock(left / "lock", blocking=False):
                    (left / "draft").unlink()
                shutil.rmtree(left)
    with TemporaryDirectory(prefix=prefix, dir=parent) as folder, FileLock(Path(folder, "lock")):
        (draft := Path(folder, "draft")).touch()
        yield draft
