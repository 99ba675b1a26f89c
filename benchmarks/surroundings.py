"""What rows need from outside the project: the peers, each installed apart, and PostgreSQL."""

import json
import os
import secrets
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parent.parent
# The release is installed under its full path, which must be the same through any link.
CACHE = (ROOT / ".bench_cache").resolve()
DATABASES = ("SQLite", "PostgreSQL")
RELEASE = "55be288"
_RELEASE_TREE = CACHE / RELEASE / "tree"
PEERS = {
    RELEASE: ("--editable", str(_RELEASE_TREE)),
    "eventsourcing-sqlalchemy": ("eventsourcing-sqlalchemy==1.0.1", "psycopg[binary]"),
    "double-elimination": ("double-elimination==1.4.1",),
    "redis": ("redis==8.2.1", "hiredis==3.5.0"),
    "brackets-manager": ("brackets-manager@1.11.1", "brackets-memory-db@1.0.6"),
}


class Absent(Exception):
    """A figure cannot be measured here."""


def named(peer):
    return f"`{peer}` {PEERS[peer][0].replace('==', '@').rpartition('@')[2]}"


def ask_python(peer, module, *args):
    """The JSON that a module of `peers` prints when run in that peer's own environment."""
    python = CACHE / peer / "bin" / "python"
    _install(peer, (sys.executable, "-m", "venv", CACHE / peer), (python, "-m", "pip", "install"))
    return _ask([python, "-m", f"benchmarks.peers.{module}", *args])


def install_beside(peer):
    """A folder for PYTHONPATH, for a peer that must run on the very libraries that we do."""
    _install(peer, (sys.executable, "-m", "pip", "install", "--upgrade", "--target", CACHE / peer))
    return CACHE / peer


def install_release():
    """Its Python, which has its own dependencies, and its files, which come from this clone's history."""
    python, archive = CACHE / RELEASE / "bin" / "python", CACHE / RELEASE / "tree.zip"
    _install(
        RELEASE,
        ("git", "-C", ROOT, "archive", "--output", archive, RELEASE),
        (sys.executable, "-m", "zipfile", "--extract", archive, _RELEASE_TREE),
        (sys.executable, "-m", "venv", CACHE / RELEASE),
        (python, "-m", "pip", "install"),
    )
    return python, _RELEASE_TREE


def ask_node(peer, script, *args):
    if not (shutil.which("node") and shutil.which("npm")):
        raise Absent(f"`{peer}` needs Node.js and npm")
    _install(peer, ("npm", "install", "--no-package-lock", "--ignore-scripts", "--prefix", CACHE / peer))
    modules = str(CACHE / peer / "node_modules")
    return _ask(["node", ROOT / "benchmarks" / "peers" / script, *args], NODE_PATH=modules)


def _ask(command, **environment):
    return json.loads(
        subprocess.check_output(list(map(str, command)), cwd=ROOT, env=os.environ | environment)
    )


@cache
def _install(peer, *steps):
    """The last step is given the packages."""
    stamp, packages = CACHE / peer / "installed", " ".join(PEERS[peer])
    if stamp.exists() and stamp.read_text() == packages:
        return
    stamp.parent.mkdir(exist_ok=True)
    for step in (*steps[:-1], (*steps[-1], *PEERS[peer])):
        done = subprocess.run(step, capture_output=True, text=True)
        if done.returncode:
            print(done.stderr, file=sys.stderr)
            raise Absent(f"`{peer}` could not be installed")
    stamp.write_text(packages)


@contextmanager
def empty_database(kind, folder):
    """The path or URL of a new database, which is removed afterwards."""
    name = f"season_bench_{secrets.token_hex(6)}"
    if kind == "SQLite":
        yield str(folder / f"{name}.db")
        for file in folder.glob(f"{name}.db*"):
            file.unlink()
        return
    from sqlalchemy import make_url

    with _postgresql() as admin:
        admin.execute(f"CREATE DATABASE {name}")
        try:
            url = make_url(os.environ["SEASON_TEST_POSTGRES"]).set(drivername="postgresql", database=name)
            yield url.render_as_string(hide_password=False)
        finally:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


def described(kind):
    """PostgreSQL's name comes with its version, and with any setting that makes its commits less than durable."""
    if kind == "SQLite":
        return kind
    with _postgresql() as admin:
        settings = ("fsync", "synchronous_commit", "full_page_writes")
        off = [name for name in settings if admin.execute(f"SHOW {name}").fetchone()[0] == "off"]
        return f"{kind} {admin.info.server_version // 10_000}" + "".join(f" (**{n} off**)" for n in off)


def _postgresql():
    import psycopg

    if not (server := os.environ.get("SEASON_TEST_POSTGRES")):
        raise Absent("SEASON_TEST_POSTGRES names no server")
    try:
        return psycopg.connect(server, autocommit=True, connect_timeout=10)
    except psycopg.OperationalError as error:
        print(error, file=sys.stderr)
        raise Absent("the server in SEASON_TEST_POSTGRES cannot be reached") from None
