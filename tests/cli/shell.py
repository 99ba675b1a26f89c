"""The `season` command, run in this process or as a real one."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run(command, cwd, **options):
    words = [sys.executable, "-m", "season", *shlex.split(command)]
    return subprocess.run(words, cwd=cwd, capture_output=True, encoding="utf-8", check=False, **options)


class Shell:
    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, command, code=0):
        from season.cli.main import main

        try:
            main(shlex.split(command))
        except SystemExit as stopped:
            exited = stopped.code
        self.out, self.err = self._capsys.readouterr()
        assert exited == code, self.err
        return self.out

    def json(self, command):
        return json.loads(self(f"{command} --format json"))
