"""Clocks, and the lines of the report."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float  # the peak of the largest process, the embedded server apart


def command(*arguments: object, cores: int | None = None) -> Run:
    """One whole mathkb command, from the start of its process to the end."""
    allowed = set(sorted(os.sched_getaffinity(0))[:cores])
    began = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "mathkb", *map(str, arguments)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"mathkb {' '.join(map(str, arguments))[:200]} failed")
    return Run(time.perf_counter() - began, usage.ru_maxrss / 1024)


def median_seconds(*arguments: object, runs: int = 7) -> float:
    return statistics.median(command(*arguments).seconds for _ in range(runs))


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]


def table(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
