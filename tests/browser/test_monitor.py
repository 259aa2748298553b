import asyncio
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from playwright.sync_api import expect

from coordlab.catalog import find_game
from coordlab.rehearsal.crowd import Crowd
from coordlab.studies import amend, resolve
from tests.support.browser import check_layout, open_monitor, picture, reach_game
from tests.support.servers import local_server


def tile(page, label):
    return page.locator(".tile", has_text=label).locator("b")


@pytest.fixture(scope="module")
def rehearsal_server(tmp_path_factory):
    server = local_server(tmp_path_factory.mktemp("store"))
    server.environment["COORDLAB_REHEARSAL"] = "1"
    with server:
        yield server
        assert "Traceback" not in server.output()


@pytest.mark.parametrize(
    ("study", "people"),
    [("mind_reading", 12), ("name_game_tipping", 18), ("color_guess", 20)],
)
def test_the_monitor_follows_a_rehearsal(rehearsal_server, new_page, study, people):
    settings = resolve(study, {"preregistration": study})
    settings = amend(settings, settings.hurried(dropouts=False))
    session = rehearsal_server.create_session(study, people, settings.model_dump(mode="json"))
    page = new_page()
    open_monitor(page, rehearsal_server, session)
    page.get_by_label("Show outcomes").check()
    expect(tile(page, "Places used")).to_have_text(f"0 / {people}")
    expect(page.get_by_text("Rehearsal: scripted players")).to_be_visible()
    expect(page.locator("figure").first).to_be_visible()
    empty = page.locator("#charts").inner_html()

    crowd = Crowd(
        rehearsal_server, settings, find_game(settings.game).default_model, (0.0, 0.1), Random(1)
    )
    with ThreadPoolExecutor(1) as thread:
        playing = thread.submit(asyncio.run, crowd.play(session, people, 0, 0))
        expect(tile(page, "Places used")).not_to_have_text(f"0 / {people}")
        playing.result()
    expect(tile(page, "done")).to_have_text(str(people))
    assert page.locator("#charts").inner_html() != empty
    expect(page.locator(".legend").first).to_contain_text(find_game(settings.game).default_model)
    picture(page, study)

    page.get_by_label("Show outcomes").uncheck()
    page.reload()
    expect(page.get_by_text("Outcomes are hidden")).to_be_visible()
    expect(page.locator("figure")).to_have_count(0)


def test_the_buttons_pause_remove_and_end(sqlite_server, new_page):
    session = sqlite_server.create_session("mind_reading", 3, {"matching_seconds": 0})
    admin, first, second = new_page(), new_page(), new_page()
    admin.on("dialog", lambda dialog: dialog.accept())
    for page in (first, second):
        reach_game(page, session["session_wide_url"])
        expect(page.get_by_text("Round 1 of")).to_be_visible()
    open_monitor(admin, sqlite_server, session)

    admin.get_by_role("button", name="Pause").click()
    expect(first.get_by_text("The study is paused")).to_be_visible()
    check_layout(first, "paused")
    first.keyboard.press("r")
    admin.get_by_role("button", name="Resume").click()
    expect(first.get_by_role("button", name="Red")).to_be_enabled()

    link = second.url
    second.goto("about:blank")
    expect(tile(admin, "Stalled")).to_have_text("1")
    picture(admin, "stalled")
    admin.get_by_role("row", name="disconnected").get_by_role("button", name="Remove").click()
    expect(tile(admin, "Stalled")).to_have_text("0")
    second.goto(link)
    expect(second.get_by_text("The researchers ended your part")).to_be_visible()

    admin.get_by_role("button", name="End session").click()
    expect(first.get_by_text("through no fault of yours")).to_be_visible()
    expect(tile(admin, "Owed")).to_have_text("$2.00")
    late = new_page()
    late.goto(session["session_wide_url"])
    expect(late.get_by_text("closed before you could begin")).to_be_visible()
