"""Figures and their verdicts, as lines of a Markdown table."""

import os
import platform
import sqlite3
from dataclasses import astuple, dataclass
from pathlib import Path


@dataclass(frozen=True)
class Figure:
    work: str
    measured: str = ""
    beside: str = ""
    ratio: str = ""
    target: str = ""
    verdict: str = "reported"

    def line(self):
        return f"| {' | '.join(astuple(self))} |"


def verdict(met):
    return "met" if met else "missed"


def at_most(limit, ratio, work, measured, beside):
    return Figure(work, measured, beside, times(ratio), f"at most {limit:g}×", verdict(ratio <= limit))


def at_least(limit, ratio, work, measured, beside):
    """For speeds, where the greater ratio is the better."""
    target = f"at least {limit:g}× as fast"
    return Figure(work, measured, beside, times(ratio), target, verdict(ratio >= limit))


def not_measured(work, why):
    return Figure(work, verdict=f"not measured: {why}")


def times(ratio):
    return f"{ratio:,.2f}×" if ratio >= 0.1 else f"{ratio:.2g}×"


def seconds(taken):
    return f"{taken:,.2f} s" if taken >= 1 else f"{taken * 1000:.{2 if taken < 0.01 else 1}f} ms"


def size(count):
    return f"{count / 2**20:,.1f} MiB" if count >= 2**20 else f"{count:,} bytes"


def heading(scale):
    about = Path("/proc/cpuinfo")
    lines = about.read_text().splitlines() if about.exists() else []
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    trial = "" if scale == 1 else f" **A trial at {scale:g} of the size; the targets are for the full size.**"
    return (
        f"{models[0] if models else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GiB, "
        f"{platform.system()}, Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}. "
        f"Load average at the start: {os.getloadavg()[0]:.1f}.{trial}\n\n"
        "| work | measured | beside | ratio | target | verdict |\n|---|---|---|---|---|---|"
    )
