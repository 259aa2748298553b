"""Chromium, as installed on this computer."""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.servers import log_in

SIZES = {"desktop": {"width": 1100, "height": 800}, "phone": {"width": 360, "height": 700}}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


@pytest.fixture
def new_page(chromium):
    """Opens a page with its own cookies. A script error in any of them fails the test."""
    contexts, errors = [], []

    def open_page(size="desktop"):
        contexts.append(chromium.new_context(viewport=SIZES[size]))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


def check_layout(page, name):
    """The page fits both sizes. COORDLAB_SCREENSHOTS names a folder for pictures of it."""
    before = page.viewport_size
    for size, viewport in SIZES.items():
        page.set_viewport_size(viewport)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), (name, size)
        if folder := os.environ.get("COORDLAB_SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{name}-{size}.png"), full_page=True)
    page.set_viewport_size(before)


def take_in(page):
    """Wait as long as a person needs to see a new screen. Until then, presses do not count."""
    page.wait_for_function("!document.querySelector('.too-soon')")


def pass_instructions(page):
    """Try each answer in turn, as someone who has not read them would."""
    expect(page.locator("#check")).to_be_visible()
    for attempt in range(5):
        for question in page.locator("fieldset.wrong" if attempt else "fieldset").all():
            question.locator("input").nth(attempt).check()
        with page.expect_navigation():
            page.get_by_role("button", name="Continue").click()
        if "/Instructions/" not in page.url:
            return
    raise AssertionError("no answer was accepted")


def reach_game(page, link):
    page.goto(link)
    page.get_by_role("button", name="I agree").click()
    pass_instructions(page)


def log_in_page(page, server):
    cookies = log_in(server).cookies.items()
    page.context.add_cookies([{"name": k, "value": v, "url": server.url} for k, v in cookies])


def open_monitor(page, server, session):
    log_in_page(page, server)
    page.goto(f"{server.url}/SessionMonitor/{session['code']}")


def picture(page, name):
    """Of an admin page, which need not fit a phone."""
    if folder := os.environ.get("COORDLAB_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"admin-{name}.png"), full_page=True)
