import sqlite3
from contextlib import closing
from pathlib import Path

from pymarc import MARCReader

from kvindex.server.store.database import db
from kvindex.server.store.models import lessons


def test_a_database_of_the_first_format_opens_whole_and_moves_by_backup(make_app, database, person, run, tmp_path):
    folder = tmp_path / "old"
    (folder / "files").mkdir(parents=True)
    with closing(sqlite3.connect(folder / "kvindex.sqlite")) as old:
        old.executescript((Path(__file__).parent / "stored/format-1.sql").read_text("utf-8"))
    if database:
        run("backup", tmp_path / "backup.zip", "--folder", folder)
        run("restore", tmp_path / "backup.zip", "--folder", folder := tmp_path / "new", "--database", database)
    app, collection = make_app(folder=folder, database=database), "/collections/1"
    first, second = person(app, "First indexer"), person(app, "Second indexer")

    assert [first.listed(collection, show=each) for each in ("signed", "started", "sample")] == [[1], [2], [3]]
    assert "d.txt: it is empty" in first.get(collection).text
    assert first.exported(collection) == {"m1": ["rice", "floods"], "c": ["oats", "barley"]}
    assert second.exported(collection, scope="own") == {"m1": ["wheat", "floods", "rice", "cereals"]}
    assert [str(each) for each in next(MARCReader(first.export(collection, "marc"))).fields] == [
        "=001  m1",
        "=245  10$aRice and floods in Côte d’Ivoire",
        r"=650  \7$afloods$xHistory$2local",
        "=650  17$arice$0urn:kvindex:demo:rice$2local",
        r"=999  \\$ashelf 4",
    ]
    assert "🌽 and drought\r\nN1  - A note" in first.export(collection, "ris", scope="all").decode()
    assert second.listed(collection, show="queue") == [2]
    assert second.change(2, "undo")["undone"]["text"] == "Undid: proposed “quinoa”"
    assert second.verdicts(2) == {"maize": "accepted"}
    assert "Signed off with 2 terms" in first.get("/history").text
    assert first.paste(collection, "Sorghum") == 4
    with app.app_context():
        assert [each.text for each in lessons(db(), "demo")] == ["Lentils"]
