import re

from playwright.sync_api import expect

from coordlab.server.exports.participants import PARTICIPANTS
from mind_reading.tables import GUESSES
from tests.support.browser import check_layout, pass_instructions, reach_game, take_in
from tests.support.servers import history_of

SIGNALS = "RBRRBBRR"


def rows(server, session, table):
    return history_of(server, session).rows(table)


def test_from_consent_to_completion_code_through_a_reload_and_a_kill(server, new_page):
    changes = {"conditions": {"a": SIGNALS}, "matching_seconds": 2, "sender_seconds": 0.1}
    session, page = server.create_session("mind_reading", 1, changes), new_page()
    page.goto(session["session_wide_url"])
    check_layout(page, "consent")
    page.get_by_role("button", name="I agree").click()
    check_layout(page, "signals-instructions")
    pass_instructions(page)
    expect(page.get_by_text("Finding your sender")).to_be_visible()
    check_layout(page, "signals-matching")

    for number, signal in enumerate(SIGNALS, 1):
        expect(page.get_by_text(f"Round {number} of 8")).to_be_visible()
        if number == 3:
            check_layout(page, "signals-guess")
        if number == 4:  # a guess made while the server is down arrives when it is back
            server.kill()
        take_in(page)
        page.keyboard.press("r")
        if number == 4:
            expect(page.get_by_text("Connection trouble")).to_be_visible()
            check_layout(page, "signals-trouble")
            server.start()
        expect(page.get_by_role("button", name="Continue")).to_be_focused()
        if number == 2:
            page.reload()
            expect(page.get_by_role("button", name="Continue")).to_be_focused()
        expect(page.locator("#signal")).to_have_text({"R": "red", "B": "blue"}[signal])
        if number == 3:
            check_layout(page, "signals-result")
        take_in(page)
        page.keyboard.press("Enter")
        if number == 7:
            expect(page.get_by_text("Attention check")).to_be_visible()
            check_layout(page, "signals-attention")
            page.get_by_role("button", name=page.locator("#asked").inner_text()).click()

    expect(page.get_by_text("Final question")).to_be_visible()
    check_layout(page, "signals-final")
    page.get_by_role("button", name="Red").click()
    page.get_by_label("How did you make").fill("Zoë <b>")
    page.get_by_label("How did you make").dispatch_event("paste")
    check_layout(page, "survey")
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("There was no other person")).to_be_visible()
    check_layout(page, "signals-debrief")
    page.get_by_role("button", name="See my earnings").click()
    expect(page.locator("#total")).to_have_text("$1.50")
    check_layout(page, "finish")
    page.go_back()
    expect(page.locator("#completion-code")).to_have_text("FINISHED")

    [person], guesses = rows(server, session, PARTICIPANTS), rows(server, session, GUESSES)
    assert (person["earnings"], person["attention"], person["strategy"]) == (
        "1.50",
        "passed",
        "Zoë <b>",
    )
    assert "pasted" in person["flags"]
    assert [guess["round"] for guess in guesses] == list("123456789")
    assert all(
        0 < int(guess["response_ms"]) <= int(guess["server_ms"]) + 1 for guess in guesses[:3]
    )


def test_declining_leaves_politely(sqlite_server, new_page):
    page = new_page("phone")
    page.goto(sqlite_server.create_session("mind_reading", 1, {})["session_wide_url"])
    page.get_by_role("button", name="I do not agree").click()
    expect(page.locator("#completion-code")).to_have_text("NOCONSENT")
    check_layout(page, "declined")


def test_the_disclosed_variant_says_so_and_leaving_reaches_the_debrief(sqlite_server, new_page):
    page = new_page()
    page.goto(
        sqlite_server.create_session("mind_reading", 1, {"disclosed": True})["session_wide_url"]
    )
    page.get_by_role("button", name="I agree").click()
    expect(page.get_by_text("a computer program, not a person")).to_be_visible()
    for question in page.locator("fieldset").all():
        question.locator("input").first.check()
    page.get_by_role("button", name="Continue").click()
    expect(page.locator(".hint")).to_have_count(2)
    check_layout(page, "quiz-retry")
    pass_instructions(page)
    page.get_by_role("button", name="Leave the study").click()
    check_layout(page, "leaving")
    page.get_by_role("button", name="Leave", exact=True).click()
    expect(page.get_by_text("You chose to leave")).to_be_visible()
    expect(page.get_by_text("As we told you, the sender was a program")).to_be_visible()


def test_the_servers_deadline_holds_whatever_the_browsers_clock_does(sqlite_server, new_page):
    changes = {"idle_seconds": 8, "matching_seconds": 0}
    page = new_page()
    page.clock.install(time="2001-01-01")
    reach_game(page, sqlite_server.create_session("mind_reading", 1, changes)["session_wide_url"])
    countdown = page.locator("[data-countdown]")
    expect(countdown).to_have_text(re.compile("0:0[5-8]"))
    check_layout(page, "signals-idle")

    page.clock.fast_forward(9000)  # the page now believes that time is up
    expect(countdown).to_have_text("0:00")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(countdown).to_have_text(re.compile("0:0[1-8]"))

    page.clock.pause_at("2001-01-02")  # its timers stall, and the server ends the game regardless
    expect(page.get_by_text("we did not hear from you")).to_be_visible()
