"""Runs the examples of each page of the manual in order, in an empty folder with the shipped samples.

A command is not run if a comment says what it needs (`# needs the network`), or if it uses the public data sets.
Its options are still checked, as are those of commands in running text.
"""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import kvindex.spacy_component  # noqa: F401  # The installed entry points may be older than the checkout.
from kvindex.cli import main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

BLOCK = re.compile(r"(?ms)^```(\w*)\n(.*?)^```")
# A here-document, or lines that end in a backslash or a pipe and the one after them.
COMMAND = r"(?:.*<<'END'\n(?s:.*?)\nEND|(?:.*[\\|]\n)*.+)"
NOT_RUN = re.compile(r"# needs |\$KVINDEX_DATA|^python -m benchmarks\.|^scripts/test")
PLAIN_CALL = re.compile(r"(?s)(?:(echo .*?)\|\s*)?(?:scripts/)?kvindex ((?:'[^']*'|[^|>&'])*)(?:#.*)?")
ADDRESS = "http://127.0.0.1:5000"


def commands_in(kind, block):
    """Each command, and the output that the page shows for it."""
    if kind == "console":
        return re.findall(rf"(?m)^\$ ({COMMAND})\n((?:(?!\$ ).*\n)*)", block)
    return [(command, "") for command in re.findall(COMMAND, block)] if kind == "sh" else []


def bash(command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    arguments, environment = ["bash", "-e", "-o", "pipefail", "-c", command], os.environ | {"PATH": path}
    result = subprocess.run(arguments, env=environment, capture_output=True, encoding="utf-8", check=False)
    assert result.returncode == 0, f"{command}\n{result.stderr}"
    return result.stdout


def output_of(command):
    """The shell expands a plain call, and this process runs it, which saves importing everything again."""
    if not (call := PLAIN_CALL.fullmatch(command)):
        return bash(command)
    arguments = bash(f"printf '%s\\0' {call[2]}").split("\0")[:-1]
    result = CliRunner().invoke(
        main, arguments, bash(call[1]) if call[1] else "a typed password\n", catch_exceptions=False
    )
    assert result.exit_code == 0, f"{command}\n{result.output}"
    return result.stdout


def without_figures(text):
    return re.sub(r"\d+", "0", text)


def examples_in(page):
    """The language, the code and the output shown, for each example that can be run."""
    for kind, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        assert kind or not re.match(r"\$ |kvindex |curl ", block), f"mark this block as sh or console:\n{block}"
        for code, shown in [(block, "")] if kind == "python" else commands_in(kind, block):
            if not NOT_RUN.search(code):
                yield kind, code, shown


def start_server(command, stack):
    """Start it on a free port, and return its address. Closing the stack stops it."""
    arguments = [sys.executable, "-m", *shlex.split(command, comments=True), "--port", "0"]
    server = stack.enter_context(subprocess.Popen(arguments, stderr=subprocess.PIPE, encoding="utf-8"))
    stack.callback(server.terminate)
    log = ""
    for line in server.stderr:
        if found := re.search(r"kvindex is at (\S+)/", line):
            return found[1]
        log += line
    pytest.fail(f"{command}\n{log}")


@each_page
def test_the_examples_run(page, tmp_path, monkeypatch):
    for folder in ("vocabularies", "examples"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KVINDEX_FOLDER", str(tmp_path / "server"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("KVINDEX_DATABASE", raising=False)
    names, address = {}, None
    with ExitStack() as server:
        for kind, code, shown in examples_in(page):
            serves = re.match("(scripts/)?kvindex serve", code)
            # A server runs for as long as the examples call it.
            if ADDRESS in code and not serves:
                assert address, f"the page starts no server before:\n{code}"
                code = code.replace(ADDRESS, address)
            else:
                server.close()
                address = None
            if kind == "python":
                exec(compile(code, page.name, "exec"), names)
            elif serves:
                address = start_server(code.removeprefix("scripts/"), server)
            else:
                # Scores and their order move with the ranker, so only the opening is compared.
                assert without_figures(output_of(code)).startswith(without_figures(shown.partition("\n")[0]))


@each_page
def test_every_option_shown_exists(page):
    text = page.read_text(encoding="utf-8").replace("\\\n", " ")
    for call in re.findall(r"(?m)(?:^|`|\| |\$ )kvindex ([a-z][^`\n#]*)", text):
        command, words = main, call.split()
        while isinstance(command, click.Group) and words and words[0] in command.commands:
            command = command.commands[words.pop(0)]
        known = {name for each in command.params for name in [*each.opts, *each.secondary_opts]} | {"--help"}
        assert set(re.findall(r"(?<![\w-])--[a-z-]+", call)) <= known, call
