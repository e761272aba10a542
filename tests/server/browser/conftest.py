import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
expect.set_options(timeout=30_000)


def lacking(what):
    (pytest.fail if os.environ.get("KVINDEX_TEST_ALL") else pytest.skip)(f"{what} is not installed")


# Not for the session: Playwright keeps an event loop running, which later tests must not inherit.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or lacking("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture(scope="session")
def axe_source():
    """The script that `scripts/fetch-axe` installs."""
    usual = Path(__file__).parents[3] / ".venv/axe/node_modules/axe-core/axe.min.js"
    script = Path(os.environ.get("KVINDEX_AXE", usual))
    return script.read_text() if script.exists() else lacking("axe-core")


@pytest.fixture
def visit(browser):
    """A person's own browser, on the first page. A script's error or a breach of the security policy fails the test."""
    contexts, errors = [], []

    def open_as(server, name=None):
        contexts.append(browser.new_context(base_url=server.url, viewport={"width": 1366, "height": 768}))
        contexts[-1].on("weberror", lambda error: errors.append(error.error.message))
        contexts[-1].on("console", lambda message: "Security Policy" in message.text and errors.append(message.text))
        page = contexts[-1].new_page()
        page.goto("/")
        if name:
            page.get_by_label("Your name").fill(name)
            page.keyboard.press("Enter")
            expect(page.get_by_role("heading", name="Collections", exact=True)).to_be_visible()
        return page

    yield open_as
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def paste():
    def paste_into(page, text):
        page.goto("/")
        page.get_by_label("Or paste a text").fill(text)
        page.keyboard.press("Control+Enter")
        expect(page.locator("#review")).to_have_attribute("aria-busy", "false")

    return paste_into


@pytest.fixture
def collect():
    """Make a collection of files, and wait until they are indexed."""

    def make(page, name, files, indexers=1):
        page.goto("/")
        page.get_by_role("button", name="New collection").click()
        page.get_by_label("Name").fill(name)
        page.get_by_label("Indexers for each document").fill(str(indexers))
        page.get_by_role("button", name="Create").click()
        page.wait_for_url("**/collections/*")
        page.get_by_label("Drop files here").set_input_files(files)
        expect(page.get_by_role("button", name="Review next")).to_be_visible()
        expect(page.locator("#running")).to_have_count(0)

    return make
