import re
from datetime import timedelta

import pytest

from kvindex.server.access import Access
from kvindex.server.store import accounts, attempts

PASSWORD = "correct horse"
LEARN, SUGGEST = "/v1/projects/demo/learn", "/v1/projects/demo/suggest"
OTHER_SITE = {"Origin": "https://other.example"}


def routes(app, *kinds):
    """(method, path) of each route with one of these kinds of access, the workbench's included."""
    for rule in app.url_map.iter_rules():
        if rule.endpoint != "static" and getattr(app.view_functions[rule.endpoint], "access", Access.USER) in kinds:
            path = re.sub(r"<any\(['\"]?(\w+).*?>", r"\1", rule.rule)
            yield from ((method, re.sub(r"<.*?>", "1", path)) for method in rule.methods - {"HEAD", "OPTIONS"})


def test_on_another_address_nothing_but_signing_in_is_open(make_app, add_account):
    add_account(app := make_app(host="0.0.0.0"), "Ada")
    assert {path for _, path in routes(app, Access.PUBLIC)} == {"/sign-in", "/health", "/v1/openapi.json"}
    for method, path in routes(app, *set(Access) - {Access.PUBLIC}):
        assert app.test_client().open(path, method=method).status_code == 401, path
    assert app.test_client().get("/health").json == {"status": "ok"}


def test_the_public_api_opens_only_the_stateless_calls(make_app, add_account):
    add_account(app := make_app(host="0.0.0.0", public_api=True), "Ada")
    assert app.test_client().post(SUGGEST, data={"text": "rice"}).status_code == 200
    assert app.test_client().post(LEARN, json=[]).status_code == 401


def test_an_indexer_cannot_administer(app, add_account, sign_in):
    add_account(app, "Ada")
    add_account(app, "Bo", "indexer")
    client, closed = sign_in(app, "Bo", PASSWORD), list(routes(app, Access.ADMINISTRATOR))
    assert {each for each in routes(app, *Access) if each[1].startswith("/admin")} <= set(closed)
    assert {client.open(path, method=method).status_code for method, path in closed} == {403}


def test_another_site_can_neither_change_nor_read_stored_work(app, client):
    for method, path in routes(app, Access.USER, Access.ADMINISTRATOR, Access.PROGRAM, Access.PUBLIC):
        assert "Access-Control-Allow-Origin" not in client.options(path, headers=OTHER_SITE).headers, path
        if method != "GET":
            for headers in (OTHER_SITE, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}):
                assert client.open(path, method=method, json=[], headers=headers).status_code == 403, path
            wrong = {"HTTP_X_CSRF_TOKEN": "wröng"}
            assert client.open(path, method=method, environ_overrides=wrong).status_code == 403, path
    assert "frame-ancestors 'none'" in client.get("/account").headers["Content-Security-Policy"]


def test_another_site_can_use_the_stateless_calls(app):
    asked = app.test_client().options(f"{SUGGEST}-batch", headers=OTHER_SITE)
    assert "Content-Type" in asked.headers["Access-Control-Allow-Headers"]
    for fields, status in (({"text": "rice"}, 200), ({}, 400)):
        answer = app.test_client().post(SUGGEST, data=fields | {"limit": 1}, headers=OTHER_SITE)
        assert (answer.status_code, answer.headers["Access-Control-Allow-Origin"]) == (status, "*")


@pytest.mark.parametrize(
    ("settings", "good", "bad"),
    [
        ({}, ["localhost:1", "127.0.0.1", "[::1]:80"], ["other.example", "localhost.other.example", "192.0.2.1"]),
        ({"host": "0.0.0.0"}, ["192.0.2.1:5000"], ["other.example"]),
        ({"url": "https://index.example/"}, ["index.example", "127.0.0.1:5000"], ["other.example"]),
    ],
)
def test_only_our_own_host_names_are_answered(make_app, settings, good, bad):
    client = make_app(**settings).test_client()
    statuses = [client.get("/health", headers={"Host": host}).status_code for host in good + bad]
    assert statuses == [200] * len(good) + [400] * len(bad)


def test_a_proxy_does_not_open_a_server_that_has_no_accounts(app):
    assert "--url" in app.test_client().get("/sign-in", headers={"X-Forwarded-For": "192.0.2.1"}).json["detail"]


@pytest.mark.parametrize("prefix", ["", "/kv"])
def test_behind_a_tls_proxy(make_app, add_account, prefix):
    token = add_account(app := make_app(url="https://index.example/kv/"), "Ada")
    client, headers = app.test_client(), {"Authorization": f"Bearer {token}", "Origin": "https://index.example"}
    assert client.get(f"{prefix}/account", headers={"Accept": "text/html"}).location == "/kv/sign-in?next=/account"
    assert "; Secure; HttpOnly" in client.get(f"{prefix}/sign-in").headers["Set-Cookie"]
    assert client.post(prefix + LEARN, json=[], headers=headers).status_code == 204
    manifest = client.get(f"{prefix}/reconcile/demo", headers=headers).json
    assert manifest["preview"]["url"].startswith("https://index.example/kv/reconcile/demo/en/")


@pytest.mark.parametrize("wanted", ["//other.example", "/\\other.example", "/\t/other.example", "http://other.example"])
def test_signing_in_never_leads_to_another_site(client, wanted):
    location = client.post("/sign-in", query_string={"next": wanted}, data={"name": "Ada"}).location
    assert re.match(r"/\w", location)


def test_the_first_account_ends_the_picking_of_names_and_keeps_the_work(make_app, database, sign_in):
    app = make_app(database=database)
    ada, bo = sign_in(app, "Ada"), sign_in(app, "Bo")
    ada.post("/admin/accounts", data={"name": " ADA ", "password": PASSWORD, "role": "administrator"})
    assert ada.get("/account").status_code == bo.get("/account").status_code == 401
    assert bo.post("/sign-in", data={"name": "Bo"}).status_code == 400
    assert sign_in(app, "ada", PASSWORD).get("/admin/accounts").text.count('<th scope="row">') == 2


def test_guessing_is_limited_and_the_owner_elsewhere_is_not_locked_out(
    make_app, database, add_account, sign_in, monkeypatch
):
    add_account(app := make_app(database=database), "Ada")
    guesser = sign_in(app, "Ada", PASSWORD)

    def attempt(password):
        fields, address = {"name": "ada", "password": password}, {"REMOTE_ADDR": "192.0.2.1"}
        return guesser.post("/sign-in", data=fields, environ_overrides=address).status_code

    assert [attempt(each) for each in [*"12345", PASSWORD]] == [400] * 5 + [429]
    sign_in(app, "Ada", PASSWORD)
    monkeypatch.setattr(attempts, "WINDOW", timedelta(0))
    assert attempt(PASSWORD) == 303


def test_sign_ins_and_tokens_end_when_they_should(app, add_account, sign_in, monkeypatch):
    add_account(app, "Ada")
    add_account(app, "Bo", "indexer")
    ada, bo, elsewhere = (sign_in(app, name, PASSWORD) for name in ("Ada", "Bo", "Bo"))
    tokens = [re.search(r"kvx_\w+", bo.post("/account/tokens", data={"purpose": each}).text)[0] for each in "ab"]

    def working():
        calls = (app.test_client().get("/account", headers={"Authorization": f"Bearer {each}"}) for each in tokens)
        return [each.status_code == 200 for each in calls]

    first, second = re.findall(r"/account/tokens/\d+/revoke", bo.get("/account").text)[1:]
    bo.post(first)
    ada.post(second)  # It is not her own.
    assert working() == [False, True]
    bo.post("/account/password", data={"old": PASSWORD, "new": "battery staple"})
    assert (bo.get("/account").status_code, elsewhere.get("/account").status_code) == (200, 401)
    ada.post("/admin/accounts/2", data={"role": "indexer"})
    assert (bo.get("/account").status_code, working()) == (401, [False, False])
    refusal = ada.post("/admin/accounts/1", data={"role": "indexer", "active": "on"}, follow_redirects=True)
    assert "there would be no administrator" in refusal.text
    monkeypatch.setattr(accounts, "SIGN_IN_LASTS", timedelta(0))
    assert ada.get("/account").status_code == 401


def test_a_copied_cookie_is_useless_after_signing_out(app, client):
    copy, name = app.test_client(), app.config["SESSION_COOKIE_NAME"]
    copy.set_cookie(name, client.get_cookie(name).value)
    assert copy.get("/account").status_code == 200
    client.post("/sign-out")
    assert copy.get("/account").status_code == 401


def test_the_account_commands_and_what_they_store(kvindex, run, tmp_path):
    folder = ("--folder", tmp_path)
    assert "too short" in kvindex("account", "add", "Ada", *folder, stdin="short\n", status=1).stderr
    assert "administrator" in kvindex("account", "add", "Ada", *folder, stdin=PASSWORD).stdout
    token = run("token", "add", "ADA", "harvester", *folder).stdout.strip()
    assert "no administrator" in run("account", "change", "Ada", "--disable", *folder, status=1).stderr
    assert run("account", "list", *folder).stdout == "Ada  administrator\n"
    stored = (tmp_path / "kvindex.sqlite").read_bytes()
    assert (b"scrypt:" in stored, PASSWORD.encode() in stored, token.encode() in stored) == (True, False, False)
    run("token", "revoke", run("token", "list", *folder).stdout.split()[0], *folder)
    assert run("token", "list", *folder).stdout == ""
