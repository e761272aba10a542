"""The real server, with Annif's own client and specification, and with generated requests."""

import io
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
import schemathesis
from annif_client import AnnifClient

from kvindex import read_documents

TEXT = "Floods destroyed the rice harvest."
FLOODS = "urn:kvindex:demo:floods"


@pytest.fixture(scope="module")
def server(serve, farming):
    return serve("--model", farming, "--jobs", 2)


@pytest.fixture(scope="module")
def annif_specification():
    if not os.environ.get("ANNIF_SPECIFICATION"):
        (pytest.fail if os.environ.get("KVINDEX_TEST_ALL") else pytest.skip)("ANNIF_SPECIFICATION is not set")
    return schemathesis.openapi.from_path(os.environ["ANNIF_SPECIFICATION"])


def test_eight_first_requests_at_once_get_equal_answers(serve, farming, trained):
    url = f"{serve('--model', farming, '--jobs', 1).url}/v1/projects/farming/suggest"
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda _: requests.post(url, {"text": TEXT}).json()["results"], range(8)))
    assert answers == [answers[0]] * 8
    assert [each["uri"] for each in answers[0]] == [each.uri for each in trained.suggest(TEXT, 10)]


def test_an_answer_does_not_depend_on_other_requests(server, samples):
    client = AnnifClient(f"{server.url}/v1/")
    texts = [each.text[start:] for each in read_documents(samples) for start in range(0, 800, 80)]
    calls = [(text, (3, 50)[number % 2]) for number, text in enumerate(texts)]
    with ThreadPoolExecutor(32) as pool:
        together = list(pool.map(lambda call: client.suggest("farming", *call), calls))
    assert together == [client.suggest("farming", *call) for call in calls]


def test_every_call_of_the_annif_client(server):
    client = AnnifClient(f"{server.url}/v1/")
    assert client.api_info["title"] == "kvindex"
    assert client.projects == [client.get_project("farming")]
    results = client.suggest("farming", io.StringIO(TEXT), limit=3)
    assert len(results) == 3
    assert FLOODS in [each["uri"] for each in results]
    assert client.analyze("farming", TEXT, threshold=results[1]["score"]) == results[:2]
    batch = client.suggest_batch("farming", [{"document_id": "a", "text": TEXT}, {"text": ""}], limit=3, threshold=0)
    assert batch == [{"document_id": "a", "results": results}, {"document_id": None, "results": []}]
    assert client.detect_language(TEXT, ["fr", "en"])["results"][0]["language"] == "en"
    assert client.learn("farming", [{"text": TEXT, "subjects": [{"uri": FLOODS}]}]).status_code == 204
    for call in (client.get_project, lambda name: client.suggest(name, TEXT), lambda name: client.learn(name, [])):
        with pytest.raises(ValueError, match="Project 'nothing' not found"):
            call("nothing")


def test_the_annif_client_can_send_a_token_in_its_address(serve, kvindex, tmp_path):
    kvindex("account", "add", "Ada", "--folder", tmp_path, stdin="correct horse\n")
    token = kvindex("token", "add", "ada", "harvester", "--folder", tmp_path).stdout.strip()
    url = serve("--jobs", 1, folder=tmp_path).url
    with pytest.raises(requests.HTTPError, match="401"):
        AnnifClient(f"{url}/v1/").learn("demo", [])
    assert AnnifClient(f"{url}/v1/".replace("//", f"//ada:{token}@")).learn("demo", []).status_code == 204


def test_responses_follow_the_specification_of_annif(server, annif_specification):
    project, large = "/projects/{project_id}", {"data": b" " * (21 << 20)}
    calls = [
        (200, "/", "", {}),
        (200, "/vocabs", "", {}),
        (200, "/projects", "", {}),
        (200, project, "farming", {}),
        (404, project, "nothing", {}),
        (200, f"{project}/suggest", "farming", {"data": {"text": TEXT, "metadata_year": "1999", "language": "en"}}),
        (400, f"{project}/suggest", "farming", {"data": {"limit": 1}}),
        (404, f"{project}/suggest", "nothing", {"data": {"text": TEXT}}),
        (200, f"{project}/suggest-batch", "farming", {"json": {"documents": [{"text": TEXT}]}}),
        (400, f"{project}/suggest-batch", "farming", {"json": {"documents": [{"text": TEXT}] * 33}}),
        (413, f"{project}/suggest-batch", "farming", large | {"headers": {"Content-Type": "application/json"}}),
        (204, f"{project}/learn", "farming", {"json": [{}]}),
        (400, f"{project}/learn", "farming", {"json": [{"text": TEXT, "subjects": [{}]}]}),
        (200, "/detect-language", "", {"json": {"text": TEXT, "languages": ["en"]}}),
        (400, "/detect-language", "", {"json": {"text": TEXT, "languages": ["zz"]}}),
    ]
    assert {path for _, path, _, _ in calls} == set(annif_specification.raw_schema["paths"])
    for status, path, project_id, content in calls:
        method = "POST" if content else "GET"
        response = requests.request(method, f"{server.url}/v1{path.format(project_id=project_id)}", **content)
        assert response.status_code == status, (path, response.text)
        operation = annif_specification[path][method]
        declared = {str(key): value for key, value in operation.definition.raw["responses"].items()}
        assert str(status) in declared
        if status != 204:
            operation.validate_response(response)


def test_schemathesis_finds_no_server_error_and_no_undescribed_response(server, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(
        '[parameters]\nproject_id = "farming"\nvocab_id = "demo"\n"path.language" = "en"\n'
    )
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/v1/openapi.json", "--checks", checks]
    options = [
        "--max-examples",
        os.environ.get("FUZZ_EXAMPLES", "15"),
        "--seed",
        "1",
        "--phases",
        "examples,coverage,fuzzing",
    ]
    result = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "POST /reconcile/demo/en 200" in server.log.read_text()
    assert "Traceback" not in server.log.read_text()


def test_a_long_text_is_served_and_one_past_the_limit_gets_413(server):
    url = f"{server.url}/v1/projects/farming/suggest"
    for content in ({"data": {"text": TEXT * 18_000}}, {"files": {"text": (None, TEXT * 18_000)}}):
        assert FLOODS in requests.post(url, **content).text
    # Sent in chunks, the body has no stated length.
    chunks = (b"text=" + b"a" * (1 << 20) for _ in range(21))
    response = requests.post(url, chunks, headers={"Content-Type": "application/x-www-form-urlencoded"})
    assert (response.status_code, "20 MB" in response.text) == (413, True)


def test_the_log_has_requests_but_no_texts(server):
    requests.get(f"{server.url}/v1/vocabs/demo/search?query=confidential")
    requests.get(f"{server.url}/two%0Alines")
    log = server.log.read_text()
    assert "127.0.0.1 - GET /v1/vocabs/demo/search 200" in log
    assert "GET /two%0Alines 404" in log
    assert "confidential" not in log
