import re

from playwright.sync_api import expect

from color_guess.messages import ClueSeen, Dealt, Proposed
from coordlab.server.links import code_in
from models.networks import neighbor_lists
from tests.support.browser import check_layout, pass_instructions, reach_game, take_in
from tests.support.servers import arrive, eventually, history_of

BRISK = {"briefing_seconds": 0, "clue_seconds": 0.5, "games": ["lattice"], "order": "listed"}


def events(server, session, kind):
    return [event for _, event in history_of(server, session).of(kind)]


def letters(locator):
    return "".join(locator.locator(".cell").all_text_contents())


def send(page, code):
    page.keyboard.press("Home")
    page.keyboard.type(code.lower())
    take_in(page)
    page.keyboard.press("Enter")
    expect(page.locator("#standing")).to_have_text("✓ Sent")


def test_a_proposal_reaches_exactly_the_neighbours_who_have_submitted(sqlite_server, new_page):
    session = sqlite_server.create_session(
        "color_guess", 7, BRISK | {"players": 7, "ready_seconds": 90}
    )
    pages = [new_page() for _ in range(7)]
    for page in pages:
        page.goto(arrive(session)[0].page.url)
    for page in pages:
        page.get_by_role("button", name="I am ready").click()
    for page in pages:
        expect(page.locator("#board")).to_be_visible()

    history = history_of(sqlite_server, session)
    [board] = events(sqlite_server, session, Dealt)[0].boards
    people = history.session.machines[1].people
    by_person = {code_in(page.url.split("/")[-4]): page for page in pages}
    seated = [by_person[people[seat["player"]]] for seat in board["seats"]]
    *watching, late = neighbors = neighbor_lists(7, board["edges"])[0]
    assert len(neighbors) == 4
    for seat, page in enumerate(seated):
        if seat != late:
            send(page, "B" * 10)

    def showing():
        return [n for n, page in enumerate(seated) if news in letters(page.locator("#team"))]

    news = "BYRBBBBBBR"
    send(seated[0], news)
    for seat in watching:
        expect(seated[seat].locator("#team .changed")).to_have_text(list("YRR"))
    assert showing() == watching
    check_layout(seated[watching[0]], "codes-neighbour-changed")

    send(seated[late], "R" * 10)
    assert showing() == neighbors
    last = events(sqlite_server, session, Proposed)[-1]
    assert (last.seat, last.showing) == (late, [])


def test_the_demo_by_touch_and_keyboard_through_reloads(sqlite_server, new_page):
    changes = {"briefing_seconds": 3, "clue_seconds": 5, "game_seconds": 16, "bot_seconds": 1.5}
    changes |= {"score_seconds": 3, "ranking_seconds": 3, "survey": False}
    session, page = sqlite_server.create_session("color_guess_demo", 1, changes), new_page("phone")
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
    page.goto(session["session_wide_url"])
    page.get_by_role("button", name="I agree").click()
    check_layout(page, "codes-instructions")
    pass_instructions(page)
    expect(page.get_by_text("Your clue appears in")).to_be_visible()
    check_layout(page, "codes-briefing")

    expect(page.locator("#clue [data-color]")).to_have_count(3)
    clue = letters(page.locator("#clue"))
    check_layout(page, "codes-clue")
    eventually(lambda: events(sqlite_server, session, ClueSeen))
    page.reload()
    expect(page.locator("#round")).to_have_text("1")
    assert not page.locator("#clue *").count()
    since_reload = len(frames)

    expect(page.locator("#board")).to_be_visible()
    expect(page.locator("#send")).to_be_disabled()
    page.get_by_role("button", name="Make position 1 yellow").click()
    page.keyboard.type("rb")
    check_layout(page, "codes-first-guess")
    page.reload()
    expect(page.locator("#own .cell")).to_have_text(list("YRB???????"))
    page.keyboard.type("b" * 7)
    page.get_by_role("button", name="Send code").click()
    expect(page.locator("#standing")).to_have_text("✓ Sent")
    page.get_by_role("button", name="Make position 5 red").click()
    expect(page.locator("#team .update").first).to_be_visible()
    assert letters(page.locator("#own")) == "YRBBRBBBBB"
    lefts = "rows => rows.map(row => [...row.children].map(c => c.getBoundingClientRect().x))"
    columns = page.locator("#board .code").evaluate_all(lefts)
    assert len(columns) == 9 and all(row == columns[0] for row in columns)
    assert page.locator("#send").evaluate("b => b.getBoundingClientRect().bottom + scrollY") <= 700
    check_layout(page, "codes-play")

    [board] = events(sqlite_server, session, Dealt)[0].boards
    right = sum(a == b for a, b in zip("YRBBBBBBBB", board["code"], strict=True))
    expect(page.locator("#verdict")).to_have_text(f"You got {right} of 10 right")
    check_layout(page, "codes-score")
    expect(page.locator("#rank")).to_have_text(re.compile(r"place \d+ of 12"))
    check_layout(page, "codes-ranking")
    earned = page.locator("#earned").inner_text()
    assert not any(clue.replace("?", ".") in frame for frame in frames[since_reload:])

    expect(page.get_by_text("may have been computer programs")).to_be_visible()
    check_layout(page, "codes-debrief")
    page.get_by_role("button", name="See my earnings").click()
    expect(page.get_by_role("row", name="From the game")).to_contain_text(earned)


def test_the_clue_goes_on_time_without_the_server_and_stays_gone(sqlite_server, new_page):
    changes = {"briefing_seconds": 0, "clue_seconds": 4, "code_length": 20, "clues": 6, "colors": 6}
    session, page = sqlite_server.create_session("color_guess_demo", 1, changes), new_page("phone")
    reach_game(page, session["session_wide_url"])
    expect(page.locator("#clue [data-color]")).to_have_count(6)
    eventually(lambda: events(sqlite_server, session, ClueSeen))
    sqlite_server.kill()
    try:
        expect(page.locator("#clue *")).to_have_count(0)
    finally:
        sqlite_server.start()
    expect(page.locator("#trouble")).to_be_hidden()
    assert not page.locator("#clue *").count()
    expect(page.locator("#board")).to_be_visible()
    send(page, "RBYGPO" * 3 + "RB")
    check_layout(page, "codes-largest")
