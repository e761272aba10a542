"""How long a person waits in the workbench, in a real browser: with 10,000 records, and with a 300-page PDF."""

import gzip
import json
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
from playwright.sync_api import Page, sync_playwright

from benchmarks.datasets import DATASETS, data_option
from benchmarks.server import http, running

RECORDS, PAGES, PAGE_CHARACTERS = 10_000, 300, 3000
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# From a key to the end of the frame that shows its effect, and to the server's confirmation.
_PRESS = """async key => {
    const start = performance.now();
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    const drawn = performance.now();
    while (document.getElementById("saved").textContent === "Saving…") await new Promise(done => setTimeout(done, 2));
    return [drawn - start, performance.now() - start];
}"""
_SCROLL = """async () => {
    const reader = document.getElementById("reader"), times = [];
    for (let step = 0; step < 100; step++) {
        const start = performance.now();
        reader.scrollTop = reader.scrollHeight * step / 100;
        await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
        times.push(performance.now() - start);
    }
    return times;
}"""


@contextmanager
def timed(name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    click.echo(f"{name:<50}{time.perf_counter() - start:8.2f} s")


def report(name: str, milliseconds: list[float]) -> None:
    click.echo(f"{name:<50}{median(milliseconds):7.0f} ms, at worst {max(milliseconds):.0f}")


def repeated(name: str, step: Callable[[], object]) -> None:
    times = []
    for _ in range(7):
        start = time.perf_counter()
        step()
        times.append(1000 * (time.perf_counter() - start))
    report(name, times)


def opened(page: Page) -> None:
    page.wait_for_selector("#review[aria-busy=false]")


def collection(page: Page, file: Path) -> None:
    page.get_by_role("button", name="New collection").click()
    page.get_by_label("Name").fill("Benchmark")
    page.get_by_role("button", name="Create").click()
    page.wait_for_url("**/collections/*")
    address = page.url
    with timed(f"{RECORDS:,} records: upload and index"):
        with timed("  until the progress shows"):
            page.get_by_label("Drop files here").set_input_files(file)
            page.wait_for_selector("#running")
        page.get_by_text(f"Review next ({RECORDS:,})").wait_for()
    for name, query in (("list", ""), ("its last page", "?page=200"), ("search", "?q=heart")):
        repeated(f"  {name}", lambda query=query: page.goto(address + query))  # type: ignore[misc]
    page.get_by_role("button", name="Review next").click()
    opened(page)

    def finish() -> None:
        with page.expect_navigation():
            page.keyboard.type("af")
        opened(page)

    repeated("  finish a document and open the next", finish)
    page.goto(address)
    page.get_by_role("button", name="Accept automatically").click()
    with timed("  accept automatically"), page.expect_navigation():
        page.get_by_role("button", name="Accept", exact=True).click()
    for name in ("csv", "marc", "xlsx"):
        with timed(f"  export all as {name}"):
            if not page.request.get(f"{address}/export?format={name}&scope=all", max_redirects=0).ok:
                raise click.ClickException("The export failed.")


def book(page: Page, file: Path) -> None:
    with timed(f"{PAGES} pages: from the drop to the review page"):
        page.get_by_label("Drop files here").set_input_files(file)
        opened(page)

    def reopen() -> None:
        page.reload()
        opened(page)

    repeated("  open it again", reopen)
    report("  choose the next term", [page.evaluate(_PRESS, key)[0] for key in "j" * 10 + "k" * 10])
    report("  go to the next passage", [page.evaluate(_PRESS, "n")[0] for _ in range(20)])
    report("  accept a term, until it is saved", [page.evaluate(_PRESS, "a")[1] for _ in range(10)])
    report("  a frame while scrolling through it", page.evaluate(_SCROLL))


def write_inputs(data: Path, folder: Path, page: Page) -> None:
    with gzip.open(DATASETS["medline"].split(data, "train"), "rt") as lines:
        records = [json.loads(line) | {"subjects": []} for line in islice(lines, RECORDS)]
    (folder / "records.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))
    text = " ".join(each["text"] for each in records[:2000])
    parts = (text[at * PAGE_CHARACTERS : (at + 1) * PAGE_CHARACTERS] for at in range(PAGES))
    page.set_content("".join(f'<p style="break-before: page">{escape(each)}</p>' for each in parts))
    page.pdf(path=folder / "book.pdf")


@click.command(help=__doc__)
@data_option
@click.option(
    "--model", type=click.Path(exists=True, resolve_path=True, path_type=Path), required=True, help="A model of MeSH."
)
@click.option("--port", default=5050, show_default=True)
def main(data: Path, model: Path, port: int) -> None:
    command = [sys.executable, "-m", "kvindex", "serve", "--model", model, "--folder", "work", "--port", port]
    with (
        TemporaryDirectory() as name,
        running(command, folder := Path(name), port, http("/health")),
        sync_playwright() as playwright,
    ):
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET).new_page()
        page.set_default_timeout(600_000)
        write_inputs(data, folder, page)
        page.goto(url := f"http://127.0.0.1:{port}/")
        page.get_by_label("Your name").fill("Indexer")
        page.keyboard.press("Enter")
        collection(page, folder / "records.jsonl")
        page.goto(url)
        book(page, folder / "book.pdf")


if __name__ == "__main__":
    main()
