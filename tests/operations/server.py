"""A PostgreSQL server that one test may stop, crash and starve, on a socket of its own."""

import os
import resource
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest


def _programs():
    on_path = shutil.which("initdb")
    found = [Path(on_path)] if on_path else sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not os.environ.get("SEASON_TEST_POSTGRES") or not found:
        pytest.skip("needs SEASON_TEST_POSTGRES, and PostgreSQL's initdb on the PATH")
    return found[-1].resolve().parent


class Server:
    def __init__(self, programs, folder):
        self._programs, self._folder = programs, folder
        # PostgreSQL will not run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        self._run(
            "initdb", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--no-locale", "-N", "--wal-segsize=1"
        )

    def url(self, database="postgres"):
        return f"postgresql://postgres@/{database}?host={self._folder}"

    def start(self, largest_file=None):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))

        options = f"-c listen_addresses= -k {self._folder} -c fsync=off -c shared_buffers=16MB"
        log = self._folder / "log"
        self._run("pg_ctl", "-w", "-l", log, "-o", options, "start", preexec_fn=largest_file and limit)

    def stop(self, mode="fast", check=True):
        """The mode `immediate` is a crash: the next start has to recover."""
        self._run("pg_ctl", "-w", "-m", mode, "stop", check=check)

    def _run(self, program, *words, check=True, **options):
        words = [self._programs / program, "-D", self._folder / "data", *words]
        done = subprocess.run(words, cwd=self._folder, user=self._user, capture_output=True, **options)
        assert done.returncode == 0 or not check, done.stderr


@contextmanager
def own_server():
    programs = _programs()
    with tempfile.TemporaryDirectory(prefix="season-") as folder:
        server = Server(programs, Path(folder))
        try:
            server.start()
            yield server
        finally:
            server.stop("immediate", check=False)
