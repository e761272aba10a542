import re
import socket
import sqlite3
import time

import psutil
import pytest
import requests
from sqlalchemy import make_url

from kvindex import InputError


def signed_in(url):
    browser = requests.Session()
    browser.headers["Accept"] = "text/html"
    for _ in range(2):  # Signing in renews the token.
        browser.headers["X-CSRF-Token"] = re.search(r'token" value="(\w+)', browser.get(f"{url}/sign-in").text)[1]
        if "Who is indexing?" in browser.get(f"{url}/account").text:
            browser.post(f"{url}/sign-in", {"name": "Ada"})
    return browser


def eventually(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("It did not happen")


def test_saved_work_and_an_unfinished_job_survive_kill_9(serve, database, lessons, run, tmp_path):
    arguments = ["--jobs", 1, *(["--database", database] if database else [])]
    server = serve(*arguments)
    browser = signed_in(server.url)
    assert browser.post(f"{server.url}/v1/projects/demo/learn", json=lessons).status_code == 204
    browser.post(f"{server.url}/admin/models/demo/train")
    eventually(lambda: browser.get(f"{server.url}/admin/models/jobs/1").json()["state"] == "running")
    server.kill()

    server = serve(*arguments, folder=server.folder)
    run("backup", tmp_path / "live.zip", "--folder", server.folder, *arguments[2:])
    refusal = run("restore", tmp_path / "live.zip", "--replace", "--folder", server.folder, *arguments[2:], status=1)
    assert "a server is using this folder" in refusal.stderr
    eventually(lambda: browser.get(f"{server.url}/admin/models/jobs/1").json()["finished"])
    page = browser.get(f"{server.url}/admin/models").text
    assert (page.count("Use this model"), "100 records" in page) == (1, True)

    children = psutil.Process(server.process.pid).children(recursive=True)
    server.process.kill()  # The others must notice, and free the port.
    eventually(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in children))


def test_commits_reach_the_disk(app):
    with app.extensions["engine"].connect() as connection:
        settings = [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("journal_mode", "synchronous")]
    assert settings == ["wal", 2]


def test_what_cannot_start_says_why(run, tmp_path, farming):
    def refusal(*arguments):
        message = run("serve", "--folder", tmp_path, *arguments, status=1).stderr
        assert message.count("\n") == 1
        return message

    assert "it has no accounts" in refusal("--host", "0.0.0.0")
    assert "it has no accounts" in refusal("--url", "https://index.example/")
    assert "no such file" in refusal("--model", tmp_path / "missing.kvx")
    assert "another model has the project id" in refusal("--model", farming, "--model", tmp_path / "farming.bin")
    assert "not a database URL" in refusal("--database", "work.db")
    assert "not a database" in refusal("--database", f"sqlite:///{farming}")
    assert "swordfish" not in refusal("--database", f"postgresql://a:swordfish@/b?host={tmp_path}")
    assert "names no user" in refusal("--database", f"postgresql:///b?host={tmp_path}")
    assert "is unknown" in refusal("--database", f"postgresql://a@/b?host={tmp_path}&colour=red")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another --port" in refusal("--port", taken.getsockname()[1])


@pytest.mark.parametrize("mode", ["require", "verify-full"])
def test_a_database_without_the_tls_asked_for_is_refused(make_app, postgres, mode):
    with pytest.raises(InputError, match="refuses SSL"):
        make_app(database=f"{postgres()}&sslmode={mode}")


def test_the_health_check_follows_the_database_and_suggestions_go_on(make_app, postgres):
    client = make_app(database=(url := postgres())).test_client()
    name = make_url(url).database
    for allowed, status in ((False, 503), (True, 200)):
        with postgres.admin.connect() as admin:
            admin.exec_driver_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS {allowed}")
            admin.exec_driver_sql(
                f"SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE datname='{name}'"
            )
        assert client.get("/health").status_code == status
        assert client.post("/v1/projects/demo/suggest", data={"text": "rice"}).status_code == 200


def test_a_database_of_a_newer_release_is_refused(app, make_app, tmp_path):
    with sqlite3.connect(tmp_path / "server/kvindex.sqlite") as connection:
        connection.execute("UPDATE alembic_version SET version_num = 'v999'")
    with pytest.raises(InputError, match="a newer kvindex"):
        make_app()
