"""Running `kvindex serve` for the length of a measurement."""

import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click


@contextmanager
def serving(model: Path, folder: Path, port: int) -> Iterator[str]:
    """The server's address. Its database and log go into the folder."""
    options = ["--model", str(model), "--folder", str(folder / "server"), "--port", str(port)]
    with (log := folder / "server.log").open("w") as stream:
        process = subprocess.Popen([sys.executable, "-m", "kvindex", "serve", *options], stderr=stream)
    try:
        while not (found := re.search(r"kvindex is at (\S+)/ ", log.read_text())):
            if process.poll() is not None:
                raise click.ClickException(log.read_text())
            time.sleep(0.1)
        yield found[1]
    finally:
        process.terminate()
        process.wait()
