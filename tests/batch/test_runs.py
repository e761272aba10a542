import json
import os
import random
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from kvindex import InputError, Model
from kvindex.batch.resuming import CHECKPOINT_SECONDS, file_output
from kvindex.documents.writers import writer_for
from kvindex.parallel import cores, ordered_map

RECORDS = 3500


@pytest.fixture(scope="module")
def command(trained, samples, tmp_path_factory):
    folder, chance = tmp_path_factory.mktemp("run"), random.Random(0)
    words = " ".join(each.read_text() for each in sorted(samples.glob("*.txt"))).split()
    records = ({"document_id": number, "text": " ".join(chance.sample(words, 30))} for number in range(RECORDS))
    (folder / "in.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))
    trained.save(folder / "model")
    return ["index", folder / "in.jsonl", "--model", folder / "model", "--format", "jsonl"]


@pytest.fixture(scope="module")
def expected(command, kvindex):
    output = kvindex(*command, "--jobs", 1).stdout
    assert [json.loads(line)["document_id"] for line in output.splitlines()] == [str(each) for each in range(RECORDS)]
    return output


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def start_on_a_pipe(command, *options):
    """A run that has been given most of its input and waits for the rest, so that it can be caught midway."""
    arguments = [sys.executable, "-m", "kvindex", "index", "-", *map(str, [*command[2:], *options])]
    process, content = subprocess.Popen(arguments, stdin=subprocess.PIPE), command[1].read_bytes()
    middle = len(content) * 9 // 10
    process.stdin.write(content[: middle // 4])
    process.stdin.flush()
    time.sleep(CHECKPOINT_SECONDS)
    process.stdin.write(content[middle // 4 : middle])
    process.stdin.flush()
    return process, content[middle:]


def test_two_jobs_give_what_one_does(command, expected, kvindex):
    assert kvindex(*command, "--jobs", 2).stdout == expected


def test_a_killed_run_leaves_no_output_and_no_workers_and_can_be_finished(command, expected, run, tmp_path):
    output = tmp_path / "out.jsonl"
    process, _ = start_on_a_pipe(command, "--output", output, "--jobs", 2)
    try:
        wait_for((tmp_path / ".out.jsonl.resume").exists)
        workers = psutil.Process(process.pid).children()
        assert "another run" in run(*command, "--output", output, status=1).stderr
    finally:
        process.kill()
        process.communicate()
    assert len(workers) == 2
    wait_for(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in workers))
    assert not output.exists()
    with (tmp_path / ".out.jsonl.part").open("ab") as part:
        part.write(b'{"document_id": "half a rec')
    run(*command, "--output", output, "--resume", "--jobs", 1)
    assert output.read_text() == expected
    assert list(tmp_path.iterdir()) == [output]


@pytest.fixture
def interrupt(run, monkeypatch):
    """Run a command, with Ctrl-C in its third batch."""

    def interrupted(*arguments):
        calls, suggest_many = iter(range(2, -1, -1)), Model.suggest_many

        def failing(*given, **options):
            if not next(calls):
                raise KeyboardInterrupt
            return suggest_many(*given, **options)

        with monkeypatch.context() as patch:
            patch.setattr("kvindex.batch.resuming.CHECKPOINT_SECONDS", 0)
            patch.setattr(Model, "suggest_many", failing)
            assert "--resume" in run(*arguments, "--jobs", 1, status=1).stderr

    return interrupted


@pytest.mark.parametrize("name", ["out.csv.gz", "out.rdf"])
def test_headers_and_footers_are_written_once(command, run, interrupt, write, tmp_path, name):
    arguments = ["index", write("in.csv", "text\n" + "rice\n" * 1000), *command[2:4], "--limit", 1, "--output"]
    run(*arguments, tmp_path / f"whole-{name}", "--jobs", 1)
    interrupt(*arguments, tmp_path / name)
    run(*arguments, tmp_path / name, "--resume", "--jobs", 1)
    assert (tmp_path / name).read_bytes() == (tmp_path / f"whole-{name}").read_bytes()


def test_only_the_same_run_is_resumed(command, run, interrupt, write):
    output = write("out.jsonl", "earlier results")
    interrupt(*command, "--output", output)
    assert (
        "other models, rules or options" in run(*command, "--limit", 1, "--output", output, "--resume", status=1).stderr
    )
    changed = write("changed.jsonl", command[1].read_text().partition("\n")[2])
    assert "not those of" in run("index", changed, *command[2:], "--output", output, "--resume", status=1).stderr
    assert output.read_text() == "earlier results"


def test_a_stored_checkpoint_still_reads(write):
    write(".out.part", "sound, torn")
    position = '{"batches": 2, "checksum": 7, "rejected": 1}'
    write(".out.resume", f'{{"version": 1, "settings": "s", "bytes": 5, "position": {position}}}')
    with file_output(path := write("out", ""), writer_for("csv"), "s", resume=True) as output:
        assert output.start == (2, 7, 1)
    assert path.read_text() == "sound"


def test_a_document_that_crashes_the_model_stops_no_other(run, write, monkeypatch):
    suggest_many = Model.suggest_many

    def fragile(model, documents, *given, **options):
        assert all(each.id != "2" for each in documents)
        return suggest_many(model, documents, *given, **options)

    monkeypatch.setattr(Model, "suggest_many", fragile)
    result = run("index", write("a.csv", "id,text\n1,rice\n2,rice\n3,rice\n"), "--format", "jsonl", status=1)
    assert [json.loads(line)["document_id"] for line in result.stdout.splitlines()] == ["1", "3"]
    assert "document 2" in result.stderr
    assert "1 of 3" in result.stderr


def test_a_run_that_reads_nothing_writes_nothing(run, tmp_path):
    run("index", tmp_path / "missing.txt", "--output", tmp_path / "out.csv", status=1)
    assert not list(tmp_path.iterdir())


def process_of(_):
    return os.getpid()


def test_all_cores_are_used_only_on_large_input():
    assert {pid for _, pid in ordered_map(process_of, range(3), None)} == {os.getpid()}
    assert (os.getpid() in {pid for _, pid in ordered_map(process_of, range(50), None)}) == (cores() == 1)


def test_a_killed_worker_is_an_error_not_a_hang():
    with pytest.raises(InputError, match="killed"):
        list(ordered_map(os._exit, [1, 1], 2))


def test_a_cluster_gives_the_same_though_a_worker_is_killed(command, expected, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path / "dask"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster:
        output, part = tmp_path / "out.jsonl", tmp_path / ".out.jsonl.part"
        process, rest = start_on_a_pipe(command, "--scheduler", cluster.scheduler_address, "--output", output)
        try:
            wait_for(lambda: part.exists() and part.stat().st_size)
            # It holds work that the run has not yet fetched.
            doomed = max(cluster.scheduler.workers.values(), key=lambda each: len(each.has_what) + len(each.processing))
            assert doomed.has_what or doomed.processing
            os.kill(doomed.pid, signal.SIGKILL)
            process.communicate(rest, timeout=120)
        finally:
            process.kill()
    assert process.returncode == 0
    assert output.read_text() == expected


def test_a_scheduler_that_is_not_there(command, run, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("kvindex.parallel._CLUSTER_TIMEOUT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        assert "no Dask scheduler answers" in run(*command, "--scheduler", address, status=1).stderr


def test_a_text_file_imports_nothing_for_other_formats(command, write):
    arguments = ["-X", "importtime", "-m", "kvindex", "index", write("a.txt", "Rice."), *command[2:]]
    imports = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "numpy" in imported
    assert not imported & {"bs4", "lxml", "pymarc", "pypdfium2", "openpyxl", "distributed", "pyoxigraph", "rdflib"}
