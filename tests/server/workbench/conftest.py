import io
import itertools
import json
import re

import pytest

_tokens = itertools.count()
DEMO = "urn:kvindex:demo:"


class Person:
    """Does through the test client what the pages do."""

    def __init__(self, client, run_jobs):
        self.client, self.run_jobs = client, run_jobs

    def get(self, path, status=200, **query):
        response = self.client.get(path, query_string=query or None)
        assert response.status_code == status, response.text
        return response

    def post(self, path, status=303, **form):
        response = self.client.post(path, data=form)
        assert response.status_code == status, response.text
        return response

    def number_of(self, name):
        return int(re.search(rf'<option value="(\d+)"[^>]*>{name}<', self.get("/").text)[1])

    def create(self, name="Reports", reviews_wanted=1, **form):
        """The collection's path."""
        return self.post("/collections", name=name, reviews_wanted=reviews_wanted, **form).location

    def upload(self, collection, files, wait=True, **form):
        """`files` are (name, content) pairs. Returns the numbers of all the collection's documents."""
        streams = [(io.BytesIO(data.encode() if isinstance(data, str) else data), name) for name, data in files]
        self.post(f"{collection}/documents", 200, files=streams, **form)
        if wait:
            self.run_jobs(self.client.application)
        return self.listed(collection, order="added")

    def paste(self, collection, text):
        return int(self.post(f"{collection}/documents", 200, text=text).json["next"].rpartition("/")[2])

    def listed(self, collection, **query):
        return [int(each) for each in re.findall(r'href="/documents/(\d+)', self.get(collection, **query).text)]

    def next(self, collection, **form):
        found = re.match(r"/documents/(\d+)", self.post(f"{collection}/next", **form).location)
        return found and int(found[1])

    def work(self, document, **query):
        return self.get(f"/work/documents/{document}", **query).json

    def change(self, document, action="decide", terms=(), status=200, sign_off=False, **fields):
        query = {"sign_off": 1} if sign_off else {}
        if "version" not in fields:
            fields["version"] = self.work(document, **query)["review"]["version"]
        body = {"action": action, "terms": list(terms), "token": str(next(_tokens)), **fields}
        response = self.client.post(f"/work/documents/{document}/changes", json=body, query_string=query)
        assert response.status_code == status, response.text
        return response.json

    def decide(self, document, name, verdict="accepted", major=False, subheadings=(), **options):
        """`name` is a URI, or the end of one in the demo thesaurus."""
        uri = name if ":" in name else DEMO + name
        term = {"uri": uri, "label": name, "verdict": verdict, "major": major, "subheadings": subheadings}
        return self.change(document, "decide", [term], **options)

    def index(self, document, *names, **options):
        for name in names:
            self.decide(document, name, **options)
        return self.change(document, "finish", **options)

    def verdicts(self, document, **query):
        return {each["label"]: each["verdict"] for each in self.work(document, **query)["review"]["decisions"]}

    def export(self, collection, format="jsonl", **query):
        with self.get(f"{collection}/export", format=format, **query) as response:
            return response.data

    def exported(self, collection, **query):
        rows = map(json.loads, self.export(collection, **query).splitlines())
        return {row["document_id"]: [each["label"] for each in row["results"]] for row in rows}


@pytest.fixture
def person(sign_in, run_jobs):
    return lambda app, name, password="": Person(sign_in(app, name, password), run_jobs)


@pytest.fixture
def app(make_app, database):
    """Every test of the workbench runs on both databases."""
    return make_app(database=database)


@pytest.fixture
def ada(app, person):
    return person(app, "Ada")


@pytest.fixture
def bo(app, person):
    return person(app, "Bo")


@pytest.fixture(scope="session")
def texts(samples):
    return [(path.name, path.read_text()) for path in sorted(samples.glob("*.txt"))]


@pytest.fixture(scope="session")
def rice(samples):
    return (samples / "rice-floods.txt").read_text()
