"""What is stored is what the person meant, however hurried they are."""

from playwright.sync_api import expect

from color_guess.messages import Proposed
from coordlab.engine.events import Surveyed
from mind_reading.messages import Guessed
from name_game.messages import Named
from tests.browser.test_color_guess import BRISK, events, letters
from tests.server.test_play import QUICK
from tests.support.browser import check_layout, take_in
from tests.support.servers import arrive, eventually, order

TRANSLATE = "options => options.forEach(option => option.textContent += ' (übersetzt)')"


def begin(server, page, study, changes):
    session = server.create_session(study, 1, changes)
    page.goto(arrive(session)[0].page.url)
    return session


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_second_half_of_a_double_click_is_not_the_next_guess(sqlite_server, new_page):
    page = new_page()
    session = begin(sqlite_server, page, "mind_reading", QUICK)
    red = page.get_by_role("button", name="Red")
    red.click()
    page.get_by_role("button", name="Continue").click()
    expect(red).to_be_enabled()
    page.mouse.click(*centre(red))  # where a small screen would have put it
    page.keyboard.press("r")
    take_in(page)
    page.get_by_role("button", name="Blue").click(timeout=3000)
    expect(page.get_by_role("button", name="Continue")).to_be_visible()
    assert [guess.color for guess in events(sqlite_server, session, Guessed)] == ["red", "blue"]


def test_a_pause_keeps_the_clue_and_a_double_tap_sends_one_code(sqlite_server, new_page):
    page = new_page("phone")
    session = begin(sqlite_server, page, "color_guess_demo", BRISK | {"clue_seconds": 4})
    expect(page.locator("#clue .cell").first).to_be_visible()
    clue = letters(page.locator("#clue"))
    order(sqlite_server, session, "pause")
    page.wait_for_timeout(4500)
    order(sqlite_server, session, "resume")
    expect(page.locator("#clue")).to_be_visible()
    assert letters(page.locator("#clue")) == clue

    expect(page.locator("#board")).to_be_visible()
    page.keyboard.type("b" * 10)
    page.locator("#send").click()
    expect(page.locator("#standing")).to_have_text("✓ Sent")
    page.mouse.click(*centre(page.locator("#send")))
    page.keyboard.press("Home")
    page.keyboard.type("r")
    page.locator("#send").click()

    def own():
        return [p.code[0] for p in events(sqlite_server, session, Proposed) if p.response_ms]

    assert eventually(lambda: "R" in own() and own()) == ["B", "R"]


def test_a_name_cut_off_by_the_clock_does_not_start_the_next(sqlite_server, new_page):
    page, changes = new_page(), {"start_seconds": 0, "round_seconds": 3, "feedback_seconds": 2}
    session = begin(sqlite_server, page, "name_game_demo", changes | {"bot_seconds": 0.1})
    expect(page.locator("#send")).to_be_enabled()
    while not page.locator("#verdict").is_visible():
        page.keyboard.type("w", delay=150)
    page.keyboard.type("helm")
    page.keyboard.press("Enter")
    expect(page.locator("#hint")).to_contain_text("Time ran out")
    check_layout(page, "names-cut-off")
    expect(page.locator("#send")).to_be_enabled()
    page.keyboard.type("mcKay")
    take_in(page)
    page.keyboard.press("Enter")
    expect(page.locator("#own-name")).to_have_text("Mckay")
    assert [n.typed for n in events(sqlite_server, session, Named) if n.typed] == ["mcKay"]
    assert not any(page.locator(".name").evaluate_all("names => names.map(n => n.translate)"))

    page.keyboard.type("Bo")
    page.keyboard.press("Enter")
    expect(page.locator("#hint")).to_contain_text("Not sent yet")


def test_a_translated_survey_is_accepted(sqlite_server, new_page):
    page = new_page()
    session = begin(sqlite_server, page, "mind_reading", QUICK | {"conditions": {"a": "R"}})
    for button in ("Red", "Continue", "Red"):
        page.get_by_role("button", name=button).click()
    menu = page.locator("select").first
    name, chosen = menu.get_attribute("name"), menu.locator("option").nth(1).text_content()
    page.locator("option").evaluate_all(TRANSLATE)
    menu.select_option(index=1)
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("button", name="See my earnings").click(timeout=5000)
    expect(page.locator("#completion-code")).to_have_js_property("translate", False)
    assert events(sqlite_server, session, Surveyed)[0].answers[name] == chosen
