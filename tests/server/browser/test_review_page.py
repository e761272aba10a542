import pytest
from playwright.sync_api import expect

from kvindex import Model, Vocabulary

TEXT = "Floods destroyed the rice harvest, and the wheat too."


@pytest.fixture(scope="module")
def server(browser, serve):
    return serve("--jobs", "1")


def test_marks_fall_on_the_right_words_and_text_stays_text(server, visit, paste):
    page = visit(server, "Ada")
    text = (
        "𠮷🌾 <img src=x onerror=alert(1)> rice.\n\n" + "👩‍🌾 Nothing to see here at all.\n" * 400 + "🌊🌊 Rice again."
    )
    paste(page, text)
    expect(page.locator("#text mark.chosen")).to_have_text(["rice"])
    assert page.locator("#text").text_content() == text
    page.keyboard.press("n")
    expect(page.locator("mark.current")).to_have_text("Rice")
    expect(page.locator("mark.current")).to_be_in_viewport()
    expect(page.locator(".passage[aria-current] mark")).to_have_text("Rice")


def test_a_second_tab_is_told_that_it_is_behind(server, visit, paste):
    one = visit(server, "Bo")
    paste(one, TEXT)
    two = one.context.new_page()
    two.goto(one.url)
    expect(two.locator(".term.open").first).to_be_visible()
    one.keyboard.press("a")
    expect(one.locator("#saved")).to_have_text("Saved")
    two.keyboard.press("r")
    expect(two.get_by_role("alert")).to_contain_text("1 change was not saved. These terms were changed in another tab")
    two.keyboard.press("r")
    expect(two.get_by_role("alert")).to_contain_text("2 changes were not saved")
    expect(two.locator(".term.accepted")).to_have_count(1)
    expect(two.locator(".term.rejected")).to_have_count(0)
    two.get_by_role("button", name="Go on from here").click()
    two.keyboard.press("r")
    expect(two.locator(".term.rejected:not(.unsaved)")).to_have_count(1)


def test_a_dropped_file_opens_at_once(server, visit):
    page = visit(server, "Cy")
    files = page.evaluate_handle(
        "text => { const data = new DataTransfer(); data.items.add(new File([text], 'note.txt')); return data; }", TEXT
    )
    page.dispatch_event("h1", "drop", {"dataTransfer": files})
    expect(page.locator("#text")).to_have_text(TEXT)


def test_a_dropped_folder_gives_its_documents(server, visit, tmp_path):
    (folder := tmp_path / "intake" / "spring").mkdir(parents=True)
    for name in ("style.css", "~$lock.docx", ".hidden.txt", *(f"{number}.txt" for number in range(101))):
        (folder / name).write_text(f"{TEXT} {name}")
    page = visit(server, "Di")
    session, data = page.context.new_cdp_session(page), {"items": [], "files": [str(folder.parent)]}
    for kind in ("dragEnter", "dragOver", "drop"):
        drag = {"type": kind, "x": 400, "y": 400, "data": data | {"dragOperationsMask": 1}}
        session.send("Input.dispatchDragEvent", drag)
    expect(page.get_by_text("101 documents added from 101 files")).to_be_visible()
    expect(page.get_by_text("Passed over 1 file of other kinds, such as intake/spring/style.css.")).to_be_visible()


def test_the_browser_stays_in_its_vocabulary_and_rules_show_with_their_qualifiers(
    serve, visit, paste, turtle, demo, write
):
    bees = turtle(':bees a skos:Concept ; skos:prefLabel "bees"@en ; skos:altLabel "Apis"@en .')
    Model.untrained(demo).save(first := bees.with_name("first.kvx"))
    Model.untrained(Vocabulary.load(bees)).save(second := bees.with_name("second.kvx"))
    rules = write("house.rules", "force <floods> if deluge")
    page = visit(serve("--jobs", "1", "--model", first, "--model", second, "--rules", rules), "Ada")
    paste(page, "A severe deluge. Large stocks of rice.")
    expect(page.locator(".term .notes")).to_have_text(["severeRule: force <floods> if deluge"])
    expect(page.locator("#detail")).to_contain_text("severity: severe")
    page.goto("/vocabulary?project=second")
    page.get_by_label("Search").press_sequentially("api\n")
    expect(page.get_by_role("heading", level=1)).to_have_text("bees")


def test_what_was_shown_as_saved_survives_a_kill_and_the_rest_is_shown_as_unsaved(serve, visit, paste, write):
    mesh = write("mesh.bin", "*NEWRECORD\nRECTYPE = D\nMH = Asthma\nAQ = DT DI\nUI = D001249\n")
    Model.untrained(Vocabulary.load(mesh)).save(model := mesh.with_suffix(".kvx"))
    server = serve("--jobs", "1", "--model", model)
    page = visit(server, "Ada")
    paste(page, "Asthma in winter")
    page.keyboard.press("s")
    expect(page.get_by_role("option")).to_have_text(["diagnosisDI", "drug therapyDT"])
    page.keyboard.type("dt\n")
    page.keyboard.press("Escape")
    expect(page.locator("#saved")).to_have_text("Saved")
    server.kill()

    page.keyboard.press("m")
    expect(page.get_by_role("alert")).to_have_text("1 change was not saved. The server cannot be reached.")
    expect(page.locator(".term.unsaved")).to_have_count(1)
    serve("--jobs", "1", "--model", model, "--port", server.url.rpartition(":")[2], folder=server.folder)

    def stored():
        [decision] = page.request.get("/work/documents/1").json()["review"]["decisions"]
        return decision["subheadings"], decision["major"]

    assert stored() == (["drug therapy"], False)
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#saved")).to_have_text("Saved")
    assert stored() == (["drug therapy"], True)
