import io
import zipfile

import pytest
from sqlalchemy import select

from kvindex.server.store.database import all_tables, db


def rows(app):
    with app.app_context():
        return {name: db().execute(select(t).order_by(*t.primary_key)).all() for name, t in all_tables().tables.items()}


def where(folder, database):
    return ["--folder", folder, *(["--database", database] if database else [])]


def test_a_backup_restores_everything_to_the_other_database(
    make_app, database, postgres, sign_in, add_account, run_jobs, run, lessons, tmp_path
):
    token = add_account(app := make_app(database=database), "Ada")
    client = sign_in(app, "Ada", "correct horse")
    client.post("/v1/projects/demo/learn", json=lessons)
    client.post("/admin/models", data={"file": (io.BytesIO(b"<urn:a>\tZebras\n"), "game.tsv")})
    run_jobs(app)
    run("backup", backup := tmp_path / "backup.zip", *where(tmp_path / "server", database))
    assert backup.stat().st_mode & 0o077 == 0

    other = None if database else postgres()
    run("restore", backup, *where(tmp_path / "new", other))
    restored = make_app(folder=tmp_path / "new", database=other)
    assert rows(restored) == rows(app)
    call = {"json": {"text": "Zebras"}, "headers": {"Authorization": f"Bearer {token}"}}
    assert "urn:a" in restored.test_client().post("/v1/projects/game/explain", **call).text

    add_account(restored, "Bo")  # Numbering goes on after the restored rows.
    assert "--replace" in run("restore", backup, *where(tmp_path / "new", other), status=1).stderr
    run("restore", backup, "--replace", *where(tmp_path / "new", other))
    assert rows(restored) == rows(app)


@pytest.mark.parametrize("fault", ["cut short", "newer", "missing"])
def test_a_bad_backup_changes_nothing(app, client, run, tmp_path, fault):
    folder, backup, before = ("--folder", tmp_path / "server"), tmp_path / "backup.zip", rows(app)
    if fault == "cut short":
        run("backup", backup, *folder)
        backup.write_bytes(backup.read_bytes()[:-100])
    elif fault == "newer":
        with zipfile.ZipFile(backup, "w") as archive:
            archive.writestr("kvindex-backup.json", '{"version": 2}')
    assert run("restore", backup, "--replace", *folder, status=1).stderr.count("\n") == 1
    assert rows(app) == before


def test_a_mistyped_folder_gives_no_empty_backup(run, tmp_path):
    assert "no server" in run("backup", tmp_path / "b.zip", "--folder", tmp_path / "typo", status=1).stderr
