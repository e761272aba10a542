"""Running a command on one core, and what it cost."""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import click

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"], "1")


@dataclass(frozen=True)
class Run:
    seconds: float  # of processor time, user and system
    megabytes: float  # the peak resident memory
    output: str


def run(*command: object, folder: Path | None = None) -> Run:
    """Needs Linux. The command is held to one core, whatever threads it starts."""
    core = min(os.sched_getaffinity(0))
    arguments = ["taskset", "--cpu-list", str(core), *map(str, command)]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(arguments, cwd=folder, env=os.environ | ONE_THREAD, stdout=output, stderr=errors)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise click.ClickException(f"{' '.join(arguments)} failed:\n{errors.read()[-2000:]}")
        return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output.read())
