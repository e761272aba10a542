import requests


def test_the_server_starts_with_no_set_up_and_asks_for_a_name(serve):
    page = requests.get(serve().url, headers={"Accept": "text/html"})
    assert "Who is indexing?" in page.text


def test_a_name_is_enough_on_loopback(client):
    assert client.get("/").status_code == 200
