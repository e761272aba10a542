from playwright.sync_api import expect

FAULTS = """async () => (await axe.run({resultTypes: ["violations"], preload: false})).violations
    .filter(each => ["serious", "critical"].includes(each.impact))
    .map(each => `${each.id}: ${each.nodes[0].html.slice(0, 150)}`)"""
SPILLS = "document.documentElement.scrollWidth > innerWidth"


def test_axe_finds_no_serious_fault_on_any_page(axe_source, serve, visit, collect, samples, write, app):
    server, faults, seen = serve("--jobs", "1"), [], set()

    def check(page):
        if not page.evaluate("'axe' in window"):
            page.evaluate(axe_source)
        path = page.evaluate("location.pathname")
        seen.add(app.url_map.bind("").match(path)[0])
        faults.extend(f"{path}: {each}" for each in page.evaluate(FAULTS) + ["too wide"] * page.evaluate(SPILLS))

    def check_dialogs(page, *names):
        for name in names:
            page.locator(f"[data-opens={name}]").first.click()
            check(page)
            page.keyboard.press("Escape")

    check(visit(server))
    page = visit(server, "Ada")
    page.set_viewport_size({"width": 820, "height": 1100})
    check(page)
    check_dialogs(page, "new")
    collect(page, "Reports", [*samples.glob("rice-*"), samples / "vitamin-a.txt", write("blank.txt", "")])
    check(page)
    check_dialogs(page, "settings", "adding", "export", "automatic", "assign", "remove")

    page.get_by_role("link", name="Growing rice").click()
    expect(page.locator(".term").first).to_be_visible()
    page.keyboard.type("rkmepquinoa\n")
    expect(page.locator(".term.proposed")).to_be_visible()
    page.keyboard.type("/beer")
    expect(page.get_by_role("option").first).to_contain_text("beer")
    check(page)
    page.keyboard.press("Enter")
    expect(page.get_by_text("An outlier")).to_be_visible()
    expect(page.get_by_text("Disciplines")).to_be_visible()
    page.set_viewport_size({"width": 1366, "height": 768})
    check(page)
    for key in "wh?":
        page.keyboard.press(key)
        expect(page.get_by_role("dialog")).to_be_visible()
        check(page)
        page.keyboard.press("Escape")
    with page.expect_navigation():
        page.keyboard.press("f")

    page.set_viewport_size({"width": 820, "height": 1100})
    rules = [each.rule for each in app.url_map.iter_rules() if "GET" in each.methods and each.endpoint not in seen]
    paths = [each.replace("<int:number>", "1").replace("<int:user_id>", "1") for each in rules]
    paths += [
        "/",
        "/vocabulary?uri=urn:kvindex:demo:rice",
        "/collections/99",
        "/reconcile/demo/preview?id=urn:kvindex:demo:rice",
    ]
    for path in paths:
        if (
            "<" not in path
            and "html" in page.request.get(path, headers={"Accept": "text/html"}).headers["content-type"]
        ):
            page.goto(path)
            check(page)
    for path in ("/tools/categories", "/tools/similarity"):
        page.goto(path)
        for field in page.get_by_role("textbox").all():
            field.fill("insulin")
        with page.expect_navigation():
            page.locator("button.primary").click()
        check(page)

    assert faults == []
    assert {"workbench.consistency_report", "workbench.proposals", "workbench.own_history"} <= seen
    page.evaluate("document.body.append(document.createElement('button'))")
    assert page.evaluate(FAULTS) == ["button-name: <button></button>"]
