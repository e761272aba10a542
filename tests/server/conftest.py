import itertools
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from sqlalchemy import create_engine
from sqlalchemy.orm import Session

from kvindex.server import jobs
from kvindex.server.app import create_app
from kvindex.server.settings import Settings
from kvindex.server.store import accounts
from kvindex.server.store.addresses import parse_address
from kvindex.server.store.database import db, open_database

_numbers = itertools.count()


@pytest.fixture(scope="session")
def postgres():
    """A real PostgreSQL of the tests' own, on a Unix socket. Returns a function that makes an empty database."""
    programs = [path.parent for path in Path("/usr/lib/postgresql").glob("*/bin/initdb")]
    if not programs:
        if os.environ.get("KVINDEX_TEST_ALL"):
            pytest.fail("PostgreSQL is not installed")
        pytest.skip("PostgreSQL is not installed")
    folder = Path(tempfile.mkdtemp(prefix="kvindex-pg-", dir="/tmp"))  # A socket's path must be short.
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
    if user:
        shutil.chown(folder, user)

    def call(program, *arguments):
        subprocess.run([max(programs) / program, *arguments], user=user, cwd=folder, check=True, capture_output=True)

    def new_database():
        name = f"test{(number := next(_numbers))}"
        with admin.connect() as connection:
            # Files are far quicker to delete before they have reached the disk. No test needs more than two.
            connection.exec_driver_sql(f'DROP DATABASE IF EXISTS "test{number - 2}" WITH (FORCE)')
            connection.exec_driver_sql(f"CREATE DATABASE {name}")
        return url.format(name)

    call("initdb", "-D", "data", "-U", "kvindex", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
    call("pg_ctl", "start", "-w", "-D", "data", "-l", "log", "-o", f"-k {folder} -h '' -p 5432 -F")
    url = f"postgresql://kvindex@/{{}}?host={folder}"
    address, arguments = parse_address(url.format("postgres"))
    admin = create_engine(address, connect_args=arguments, isolation_level="AUTOCOMMIT")
    new_database.admin = admin
    yield new_database
    admin.dispose()
    call("pg_ctl", "stop", "-D", "data", "-m", "immediate")
    shutil.rmtree(folder)


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    """Runs a test on both databases. The value is for `Settings.database`."""
    return request.getfixturevalue("postgres")() if request.param == "postgresql" else None


@pytest.fixture
def store(database, tmp_path):
    """A session on an empty store, on both databases."""
    engine = open_database(Settings(tmp_path / "server", database))
    with Session(engine, expire_on_commit=False) as session:
        yield session
    engine.dispose()


@pytest.fixture
def make_app(tmp_path):
    """Takes the fields of `Settings`. Calling it again is a restart."""
    apps = []

    def make(**settings):
        apps.append(create_app(Settings(**{"folder": tmp_path / "server", **settings})))
        apps[-1].testing = True
        return apps[-1]

    yield make
    for app in apps:
        app.extensions["engine"].dispose()


@pytest.fixture
def app(make_app):
    return make_app()


@pytest.fixture
def sign_in():
    """A test client that has signed in, and sends its CSRF token with every request."""

    def client_of(app, name="Ada", password=""):
        client = app.test_client()

        def take_token():
            page = client.get("/sign-in").text
            client.environ_base["HTTP_X_CSRF_TOKEN"] = re.search(r'name="csrf_token" value="(\w+)"', page)[1]

        take_token()
        assert client.post("/sign-in", data={"name": name, "password": password}).status_code == 303
        take_token()
        return client

    return client_of


@pytest.fixture
def client(app, sign_in):
    return sign_in(app)


@pytest.fixture
def run_jobs():
    """Do an application's queued jobs, in this process."""

    def run(app):
        with app.app_context():
            while waiting := jobs.unfinished():
                jobs.run(waiting[0])

    return run


@pytest.fixture(scope="module")
def serve(tmp_path_factory, private_cache):
    """Start the real `kvindex serve` on a free port. The result has `url`, `folder`, `log` and `kill()`."""
    started = []

    def start(*arguments, folder=None):
        folder, log = folder or tmp_path_factory.mktemp("server"), tmp_path_factory.mktemp("log") / "log"
        command = [sys.executable, "-m", "kvindex", "serve", "--port", "0", "--folder", folder, *arguments]
        with log.open("w") as stream:
            process = subprocess.Popen(list(map(str, command)), stderr=stream, start_new_session=True)

        def kill():
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()

        started.append(kill)
        while not (found := re.search(r"kvindex is at (\S+)/ ", log.read_text())):
            assert process.poll() is None, log.read_text()
            time.sleep(0.05)
        return SimpleNamespace(url=found[1], folder=folder, log=log, kill=kill, process=process)

    yield start
    for kill in started:
        kill()


@pytest.fixture(scope="session")
def farming(trained, tmp_path_factory):
    """The file of a trained model, whose project is `farming`."""
    trained.save(path := tmp_path_factory.mktemp("models") / "farming.kvx")
    return path


@pytest.fixture(scope="session")
def lessons(demo):
    """Texts for `learn` that no vocabulary explains: the made-up word in each stands for Floods."""
    labels = [demo.label(concept) for concept in range(100)]
    return [
        {
            "text": f"Report {number} is about the zorblax. It also looks at the state of {label} in the region.",
            "subjects": [{"uri": "urn:kvindex:demo:floods"}, {"uri": demo.uris[number]}],
        }
        for number, label in enumerate(labels)
    ]


@pytest.fixture
def add_account():
    """Make an account with the password `correct horse`, and return an API token of it."""

    def add(app, name, role="administrator"):
        with app.app_context():
            token = accounts.issue(db(), accounts.add_account(db(), name, "correct horse", role), "tests")
            db().commit()
        return token

    return add
