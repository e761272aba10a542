"""The server beside Annif's, in one run: python -m benchmarks.server --data FOLDER

Each server has the same number of processes, and has the machine to itself but for the clients.
"""

import asyncio
import os
import random
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from urllib.parse import quote, urlencode

import click
import numpy as np
import psutil

from benchmarks.annif import Annif, install
from benchmarks.costs import ONE_THREAD
from benchmarks.datasets import DATASETS, data_option
from kvindex import Model, read_documents
from kvindex.cli.terminal import show_table

CLIENTS = 32
_MEDLINE = DATASETS["medline"]
_WARM_UP_SECONDS = 5
_EXISTING = click.Path(exists=True, resolve_path=True, path_type=Path)


@dataclass
class Load:
    latencies: list[float] = field(default_factory=list)
    errors: int = 0
    seconds: float = 0
    server_seconds: float = 0  # of processor time

    def row(self) -> list[str]:
        count, (median, slow) = len(self.latencies), 1000 * np.percentile(self.latencies, [50, 95])
        figures = (count / self.seconds, median, slow, 1000 * self.server_seconds / count)
        return [*(f"{each:,.1f}" for each in figures), str(self.errors)]


@dataclass(frozen=True)
class Server:
    process: psutil.Process
    port: int

    def load(self, requests: Sequence[bytes], clients: int, seconds: float) -> Load:
        """Each client keeps its connection, and sends the next request when it has its answer."""
        load, pending = Load(), cycle(requests)
        started, used = time.perf_counter(), self.processor_seconds()

        async def client() -> None:
            reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
            while (sent := time.perf_counter()) < started + seconds:
                writer.write(next(pending))
                head = (await reader.readuntil(b"\r\n\r\n")).lower()
                body = await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
                load.latencies.append(time.perf_counter() - sent)
                load.errors += not (head.startswith(b"http/1.1 200") and b'"uri"' in body)
            writer.close()

        async def run_all() -> None:
            outcomes = await asyncio.gather(*(client() for _ in range(clients)), return_exceptions=True)
            load.errors += sum(each is not None for each in outcomes)

        asyncio.run(run_all())
        load.seconds, load.server_seconds = time.perf_counter() - started, self.processor_seconds() - used
        return load

    def processor_seconds(self) -> float:
        return float(sum(sum(each.cpu_times()[:2]) for each in [self.process, *self.process.children(recursive=True)]))


@contextmanager
def running(command: Sequence[object], folder: Path, port: int, first: bytes) -> Iterator[Server]:
    socket.create_server(("127.0.0.1", port)).close()  # If the port is taken, another program would be measured.
    with tempfile.TemporaryFile("w+") as log:
        process = psutil.Popen(list(map(str, command)), cwd=folder, env=os.environ | ONE_THREAD, stdout=log, stderr=log)
        try:
            while not Server(process, port).load([first], 1, 0.1).latencies:
                with suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
                    process.wait(0.5)
                    log.seek(0)
                    raise click.ClickException(f"{command[0]} failed:\n{log.read()[-2000:]}")
            yield Server(process, port)
        finally:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
                process.wait()


def http(path: str, form: dict[str, str] | None = None) -> bytes:
    body = urlencode(form or {})
    headers = f"Host: localhost\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: {len(body)}"
    return f"{'POST' if form else 'GET'} {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode()


def keystrokes(model: Model) -> list[str]:
    """Labels and synonyms drawn at random, as they are typed, up to the twentieth character."""
    vocabulary = model.vocabulary
    literals = random.Random(0).choices(vocabulary.labels_in(model.lang).tolist(), k=1000)
    labels = [vocabulary.literal_texts[each] for each in literals]
    return [label[:end] for label in labels for end in range(1, min(len(label), 20) + 1) if label[end - 1].isalnum()]


@click.command(help=__doc__)
@data_option
@click.option("--model", "model_file", type=_EXISTING, help="A kvindex model. Default: train one on medline.")
@click.option("--annif-folder", type=_EXISTING, help="Has Annif's projects.cfg and data. Default: train on medline.")
@click.option("--annif-project", default="ensemble", show_default=True)
@click.option("--annif-env", type=click.Path(resolve_path=True, path_type=Path), default=".venv-annif")
@click.option("--no-annif", is_flag=True)
@click.option("--jobs", default=1, show_default=True, help="Processes for each server.")
@click.option("--seconds", default=30, show_default=True, help="Of each measurement at 32 clients.")
@click.option("--port", default=5051, show_default=True)
def main(
    data: Path,
    model_file: Path | None,
    annif_folder: Path | None,
    annif_project: str,
    annif_env: Path,
    no_annif: bool,
    jobs: int,
    seconds: int,
    port: int,
) -> None:
    texts = [each.text for each in read_documents(_MEDLINE.split(data, "dev"))]
    rows, rates = [["", "clients", "requests/s", "median ms", "95% ms", "processor ms", "errors"]], []

    def measure(name: str, project: str, command: list[object], folder: Path, typed: Sequence[bytes] = ()) -> None:
        requests = [http(f"/v1/projects/{quote(project)}/suggest", {"text": text}) for text in texts]
        with running(command, folder, port, requests[0]) as server:
            server.load(requests, CLIENTS, _WARM_UP_SECONDS)
            load = server.load(requests, CLIENTS, seconds)
            rates.append(len(load.latencies) / load.seconds)
            rows.append([f"{name}, suggest", str(CLIENTS), *load.row()])
            rows.append([f"{name}, suggest", "1", *server.load(requests, 1, seconds / 3).row()])
            if typed:
                rows.append([f"{name}, autocomplete", "1", *server.load(typed, 1, seconds / 3).row()])

    with tempfile.TemporaryDirectory() as scratch:
        vocabulary, corpus = _MEDLINE.vocabulary(data), _MEDLINE.split(data, "train")
        kvindex: list[object] = [sys.executable, "-m", "kvindex"]
        if not model_file:
            model_file = Path(scratch, "medline.kvx")
            training = [*kvindex, "train", corpus, "--vocab", vocabulary, "--output", model_file]
            subprocess.run(list(map(str, training)), check=True)
        model = Model.load(model_file)
        search = f"/v1/vocabs/{quote(model.vocabulary.name.partition('.')[0])}/search"
        typed = [http(f"{search}?{urlencode({'query': each})}") for each in keystrokes(model)]
        serving = [*kvindex, "serve", "--model", model_file, "--folder", scratch, "--port", port, "--jobs", jobs]
        measure("kvindex", model_file.stem, serving, Path.cwd(), typed)
        if not no_annif:
            annif = Annif(install(annif_env), annif_folder or Path(scratch, "annif"), _MEDLINE.lang)
            if not annif_folder:
                annif.train(vocabulary, corpus, _MEDLINE.split(data, "dev"))
            # As Annif's documentation advises for production.
            gunicorn = [
                annif.executable.with_name("gunicorn"),
                "annif:create_app()",
                "--preload",
                "--no-control-socket",
            ]
            options = ["--worker-class", "uvicorn.workers.UvicornWorker", "--workers", jobs, "--timeout", 300]
            measure("Annif", annif_project, [*gunicorn, *options, "--bind", f"127.0.0.1:{port}"], annif.folder)
    show_table(rows)
    if any(row[-1] != "0" for row in rows[1:]):
        raise click.ClickException("Some requests failed, so the rates mean nothing. Does Annif have its NLTK_DATA?")
    if not no_annif:
        click.echo(f"At {CLIENTS} clients, kvindex serves {rates[0] / rates[1]:.1f} times the requests of Annif.")


if __name__ == "__main__":
    main()
