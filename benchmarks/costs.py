"""Running a command, and what it cost."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import click

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"], "1")


@dataclass(frozen=True)
class Run:
    seconds: float  # of processor time, user and system
    megabytes: float  # the peak resident memory
    output: str
    elapsed: float  # seconds by the clock


KVINDEX = (sys.executable, "-m", "kvindex")


def kvindex(*arguments: object, one_core: bool = True) -> Run:
    return run(*KVINDEX, *arguments, one_core=one_core)


def run(*command: object, folder: Path | None = None, one_core: bool = True) -> Run:
    """Needs Linux. The command is held to one core, whatever threads it starts. Its peak memory is at least ours."""
    pinning = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))] if one_core else []
    arguments, began = [*pinning, *map(str, command)], time.perf_counter()
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(arguments, cwd=folder, env=os.environ | ONE_THREAD, stdout=output, stderr=errors)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise click.ClickException(f"{' '.join(arguments)} failed:\n{errors.read()[-2000:]}")
        return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read(), time.perf_counter() - began)
