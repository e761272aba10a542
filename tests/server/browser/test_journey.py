import csv
import re

from playwright.sync_api import expect


def opened(page):
    expect(page.locator("#review")).to_have_attribute("aria-busy", "false")
    return page.url


def leave(page, key="f"):
    with page.expect_navigation():
        page.keyboard.press(key)


def add(page, typed, label):
    page.keyboard.type(f"/{typed}\n")
    expect(page.locator(".term[aria-current].accepted .label")).to_have_text(label)


def test_from_upload_through_two_indexers_to_a_new_model(serve, visit, collect, samples, write):
    server = serve("--jobs", "1")
    ada = visit(server, "Ada")
    collect(ada, "Spring intake", [samples / "rice-floods.txt", samples / "vitamin-a.txt", write("blank.txt", "")], 2)
    expect(ada.get_by_text("blank.txt: it is empty")).to_be_visible()

    ada.get_by_role("link", name="Growing rice").click()
    rice = opened(ada)
    first, second = ada.locator(".term .label").all_inner_texts()[:2]
    ada.keyboard.type("arkkm")
    expect(ada.locator(".term.rejected .label")).to_have_text([second])
    add(ada, "zea m", "maize")
    ada.keyboard.type("w")
    ada.get_by_label("Filter").fill("cer")
    ada.keyboard.press("Enter")
    expect(ada.locator(".term[aria-current].accepted .label")).to_have_text("cereals")
    add(ada, "beer", "beer")
    expect(ada.locator(".term[aria-current]")).to_contain_text("Outlier")
    ada.keyboard.type("u")
    expect(ada.locator("#toast")).to_have_text("Undid: accepted “beer”")
    ada.keyboard.type("pdeepwater rice\n")
    expect(ada.locator(".term.proposed .label")).to_have_text("deepwater rice")
    leave(ada)
    assert opened(ada) != rice
    ada.keyboard.press("Shift+A")
    leave(ada)
    expect(ada.get_by_text("No other document is waiting for your review.")).to_be_visible()

    ada.get_by_role("button", name="Export").click()
    ada.get_by_label("My own terms").check()
    with ada.expect_download() as download:
        ada.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "Spring-intake.csv"
    rows = csv.DictReader(download.value.path().read_text().splitlines())
    terms = [(row["label"], row["major"]) for row in rows if row["document_id"] == "rice-floods"]
    assert terms == [(first, "yes"), ("cereals", "no")]

    ada.get_by_role("button", name="Settings").click()
    ada.get_by_label("Blind mode").check()
    ada.get_by_role("button", name="Save").click()
    expect(ada.get_by_text("Turned blind mode on.")).to_be_visible()
    bo = visit(server, "Bo")
    bo.goto(rice)
    opened(bo)
    expect(bo.locator(".term, mark")).to_have_count(0)
    add(bo, first, first)
    add(bo, "wheat", "wheat")
    leave(bo)

    ada.get_by_role("link", name="Consistency report").click()
    # Each chose two terms, and they share one.
    expect(ada.locator(".figures div").first).to_contain_text(re.compile(r"Rolling, people\s+50(\.0)?%"))
    ada.get_by_role("link", name="Back to the collection").click()
    ada.get_by_role("button", name="Sign off").click()
    opened(ada)
    expect(ada.locator(".term.accepted .label")).to_have_text([first])
    expect(ada.locator(".term", has_text="wheat")).to_contain_text("Bo")
    leave(ada)
    expect(ada.locator(".summary a").first).to_have_text("1 Signed off")

    ada.get_by_role("link", name="Administration").click()
    ada.get_by_role("button", name="Train a new model").click()
    ada.get_by_role("button", name="Use this model").click(timeout=120_000)
    expect(ada.get_by_role("button", name="Switch back")).to_be_visible()
    ada.goto(f"{rice}?sign_off=1")
    opened(ada)
    ada.keyboard.type("e")
    ada.locator(".term.accepted .name").click()
    expect(ada.locator("#detail")).to_contain_text("Similar records that have it")
