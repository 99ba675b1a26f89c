"""Saving listings and documents, whole or not at all."""

from pathlib import Path

from season.engine.scratch import scratch_file as scratch_file
from season.files.exports import export as export
from season.files.exports import replacing
from season.files.exports import write_csv as write_csv


def save_text(text: str, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
