import re

from playwright.sync_api import expect

from tests.support.browser import check_layout, open_monitor, pass_instructions, reach_game, take_in
from tests.support.servers import history_of

QUICK = {"start_seconds": 0.2, "feedback_seconds": 0.3, "rematch_seconds": 0.2}
COUNT_TONES = """
window.tones = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) { tones += 1; start.call(this, when); };
"""


def can_answer(page):
    return page.locator("#send:enabled").is_visible()


def answer(page, name):
    """By keyboard alone: the box must have kept the focus."""
    page.keyboard.type(name)
    take_in(page)
    page.keyboard.press("Enter")


def test_several_people_play_and_one_closes_their_tab(sqlite_server, new_page):
    changes = QUICK | {"players": 4, "rounds": 4, "max_rounds": 99, "absence_seconds": 2}
    session = sqlite_server.create_session("name_game", 4, changes)
    pages = [new_page(), new_page("phone"), new_page(), new_page()]
    first = pages[0]
    first.add_init_script(COUNT_TONES)
    first.goto(session["session_wide_url"])
    first.get_by_role("button", name="I agree").click()
    check_layout(first, "names-instructions")
    pass_instructions(first)
    expect(first.get_by_text("Waiting for other players")).to_be_visible()
    first.get_by_text("Keep this page open. A sound").click()
    for page in pages[1:]:
        check_layout(first, "lobby")
        reach_game(page, session["session_wide_url"])

    expect(first).to_have_title(re.compile("Ready"))
    assert first.evaluate("tones") > 0
    check_layout(first, "lobby-called")
    for page in pages:
        page.get_by_role("button", name="I am ready").click()
    for page in pages:
        expect(page.locator("#send")).to_be_enabled()
        expect(page.locator("#name")).to_be_focused()
    answer(first, "<b>")
    expect(first.locator("#hint")).to_contain_text("letters only")
    expect(first.locator("#name")).to_have_value("<b>")
    check_layout(first, "names-hint")
    first.locator("#name").fill("")
    for page in pages:
        answer(page, "Zoë")
    expect(first.locator("#history tbody")).to_contain_text("Match")

    pages.pop().close()
    while playing := [page for page in pages if "/Play/" in page.url]:
        for page in playing:
            if can_answer(page):
                answer(page, "zoe\u0308")
            page.wait_for_timeout(20)
    for page in pages:
        page.get_by_role("button", name="Continue").click()
        expect(page.get_by_text("All the other players were real people")).to_be_visible()
    first.get_by_role("button", name="See my earnings").click()

    played = history_of(sqlite_server, session).session
    people = list(played.people.values())
    assert [person.outcome for person in people] == ["finished"] * 3 + ["dropped"]
    assert all(person.game_pay >= 30 for person in people[:3])
    expect(first.locator("#total")).to_have_text(
        played.settings.money(people[0].total(played.settings))
    )


def test_the_demo_link_plays_among_bots_and_the_debrief_says_so(sqlite_server, new_page):
    page = new_page()
    reach_game(
        page, next(word for word in sqlite_server.output().split() if "/name_game_demo/" in word)
    )
    for number, name in enumerate(["李娜", "Sarah", "Sarah"], 1):
        expect(page.locator("#round")).to_have_text(f"Round {number}")
        if number == 2:
            page.reload()
        expect(page.locator("#send")).to_be_enabled()
        if number == 3:
            check_layout(page, "names-naming")
        answer(page, name)
    expect(page.locator("#verdict")).to_be_visible()
    page.keyboard.type("Ma")  # typed ahead, and finished once the next round has begun
    check_layout(page, "names-result")
    expect(page.locator("#send")).to_be_enabled()
    page.keyboard.type("ria")
    expect(page.locator("#name")).to_have_value("Maria")
    expect(page.locator("#history tbody tr").last).to_contain_text("李娜")
    page.get_by_role("button", name="Leave the study").click()
    page.get_by_role("button", name="Leave", exact=True).click()
    expect(page.get_by_text("may have been computer programs")).to_be_visible()
    check_layout(page, "names-debrief")


def test_an_experimenter_starts_a_lab_by_hand_with_a_photograph_and_a_list(sqlite_server, new_page):
    admin, pages = new_page(), [new_page(), new_page()]
    admin.screenshot(
        path=sqlite_server.store.folder / "photo.png",
        clip={"x": 0, "y": 0, "width": 50, "height": 60},
    )
    changes = QUICK | {
        "players": 3,
        "manual_start": True,
        "face": "photo.png",
        "name_list": ["Ada", "Bea"],
    }
    session = sqlite_server.create_session("name_game", 3, changes)
    for page in pages:
        reach_game(page, session["session_wide_url"])
        expect(page.get_by_text("Waiting for other players")).to_be_visible()

    open_monitor(admin, sqlite_server, session)
    admin.get_by_role("button", name="Start now").click()

    for page in pages:
        page.get_by_role("button", name="I am ready").click()
    expect(pages[0].locator(".face")).to_have_js_property("naturalWidth", 50)
    strangers = f"{sqlite_server.url}/picture/{session['code']}/nobody12"
    assert pages[0].request.get(strangers).status == 403
    expect(pages[0].get_by_role("button", name="ada")).to_be_enabled()
    check_layout(pages[0], "names-list")
    for page in pages:
        page.get_by_role("button", name="ada").click()
    expect(pages[0].locator("#total")).to_have_text("$0.10")


def test_someone_left_waiting_is_told_why_and_paid(sqlite_server, new_page):
    page, changes = new_page(), {"lobby_seconds": 2, "waiting_pay": 3}
    reach_game(page, sqlite_server.create_session("name_game", 24, changes)["session_wide_url"])
    expect(page.get_by_text("could not give you a place")).to_be_visible()
    check_layout(page, "not-seated")
    page.get_by_role("button", name="See my earnings").click()
    expect(page.locator("#completion-code")).to_have_text("NOTSEATED")
    expect(page.get_by_role("row", name="For waiting")).to_contain_text("$0.1")
