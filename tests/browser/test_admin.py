"""A researcher's way through the admin, from logging in to paying a lab's seats."""

from codecs import BOM_UTF8
from zipfile import ZipFile

from playwright.sync_api import expect

from tests.support.browser import check_layout, log_in_page, picture, reach_game
from tests.support.servers import eventually, local_server

LAB = '[lab]\npreset = "name_game"\nplayers = 4\nlabels_are_seats = true\n'


def test_a_lab_session_from_login_to_cash_sheet(tmp_path, new_page):
    (tmp_path / "studies.toml").write_text(LAB)
    admin, seat = new_page(), new_page()
    with local_server(tmp_path) as server:
        admin.goto(f"{server.url}/sessions")
        admin.fill("[name=username]", "admin")
        admin.fill("[name=password]", server.store.kept_secrets()["OTREE_ADMIN_PASSWORD"])
        admin.keyboard.press("Enter")
        admin.get_by_text("Create new session").click()
        admin.select_option("[name=session_config]", "lab")
        admin.fill("[name=num_participants]", "2")
        admin.click("#btn-create-session")
        expect(admin.get_by_text("change the setting players")).to_be_visible()
        expect(admin.get_by_text("Traceback")).to_have_count(0)
        picture(admin, "refusal")
        admin.fill("[name=num_participants]", "4")
        admin.click("#btn-create-session")
        link = admin.locator("code", has_text="?seat=A1").inner_text()
        picture(admin, "links")

        reach_game(seat, link)
        expect(seat.get_by_text("Waiting for other players")).to_be_visible()
        admin.on("dialog", lambda dialog: dialog.accept())
        admin.get_by_role("link", name="Monitor").click()
        admin.get_by_role("button", name="End session").click()
        seat.get_by_role("button", name="See my earnings").click()
        expect(seat.locator("#seat")).to_have_text("A1")
        expect(seat.locator("#completion-code")).to_have_count(0)
        check_layout(seat, "finish-seat")

        admin.get_by_role("link", name="Sessions").click()
        admin.check("[name=session]")
        admin.click("#btn-delete-sessions")
        expect(admin.get_by_text("1 person is not yet in a batch")).to_be_visible()
        picture(admin, "not-deleted")

        admin.get_by_role("link", name="Recruit and pay").click()
        with admin.expect_download() as download:
            admin.get_by_role("button", name="Issue a batch").click()
        assert b"A1" in ZipFile(download.value.path()).read("batch-1-cash-USD.csv")
        expect(admin.get_by_text("Batch 1 is issued")).to_be_visible()
        admin.get_by_text("lab", exact=True).click()
        picture(admin, "issued")


def test_the_data_page_sends_a_long_table_whole_and_says_when_it_cannot(tmp_path, new_page):
    admin, alerts = new_page(), []
    admin.on("dialog", lambda dialog: (alerts.append(dialog.message), dialog.accept()))
    with local_server(tmp_path) as server:
        session = {"session_config_name": "mind_reading", "num_participants": 800}
        server.rest("POST", "/api/sessions", **session, label='李娜 😀 "a\\b"' * 5)
        log_in_page(admin, server)
        admin.goto(f"{server.url}/ExportIndex")
        link = admin.locator("a.download-link[data-excel]:not([data-app])")
        with admin.expect_download() as download:
            link.click()
        table = server.rest("GET", "/api/export_wide").content
        assert len(table) > 200_000 and "😀".encode() in table  # it comes in several fragments
        assert download.value.path().read_bytes() == BOM_UTF8 + table

        link.evaluate("link => $(link).data('app', 'no_such_app')")
        link.click()
        eventually(lambda: admin.wait_for_timeout(50) or alerts)
        assert "Error exporting data" in alerts[0]


def test_logging_out_in_one_tab_sends_the_others_to_the_login_page(sqlite_server, new_page):
    code, first = sqlite_server.create_session("mind_reading", 1, {})["code"], new_page()
    log_in_page(first, sqlite_server)
    paths = ("ExportIndex", "create_session", f"SessionMonitor/{code}")
    others = [first.context.new_page() for _ in paths]
    for tab, path in zip([first, *others], ["rooms", *paths], strict=True):
        tab.goto(f"{sqlite_server.url}/{path}")
    first.get_by_role("link", name="Log out").click()
    for tab in others:
        expect(tab).to_have_url(f"{sqlite_server.url}/login")


def test_a_list_of_ids_gets_links_that_work(sqlite_server, new_page):
    code, admin = sqlite_server.create_session("name_game", 24, {})["code"], new_page()
    log_in_page(admin, sqlite_server)
    admin.goto(f"{sqlite_server.url}/SessionStartLinks/{code}")
    admin.get_by_label("Or IDs, one a line").fill("00417\n00418")
    picture(admin, "id-links")
    with admin.expect_download() as download:
        admin.get_by_role("button", name="Download a link for each").click()
    header, first, _ = download.value.path().read_text("utf-8-sig").splitlines()
    assert (header, first[-9:]) == ("id,link", "?id=00417")
    student = new_page("phone")
    student.goto(first.partition(",")[2])
    expect(student.get_by_text("Before you begin")).to_be_visible()
    student.goto(first.partition(",")[2].replace("00417", "00418"))
    expect(student.get_by_text("This link is not valid")).to_be_visible()
    check_layout(student, "invalid-link")


def test_the_create_form_passes_on_what_was_typed(sqlite_server, new_page):
    admin = new_page()
    log_in_page(admin, sqlite_server)

    def create(**typed):
        admin.goto(f"{sqlite_server.url}/create_session")
        admin.select_option("[name=session_config]", "name_game_demo")
        admin.fill("[name=num_participants]", "1")
        admin.get_by_text("Configure session").locator("visible=true").click()
        for name, text in typed.items():
            admin.locator(f"[name='name_game_demo.{name}']").clear()
            admin.keyboard.type(text)
        admin.click("#btn-create-session")

    for name, text in [
        *[("confederates", "0.25"), ("rounds", "2.5"), ("code_finished", "")],
        *[("participation_fee", fee) for fee in ("", "2,50", "1.555")],
        ("code_no_consent", "FINISHED"),
    ]:
        create(**{name: text})
        expect(admin.locator("#create-session-error")).to_contain_text(name, timeout=5000)
    picture(admin, "typed")
    create(participation_fee="2.50", rounds=" 7 ")
    admin.wait_for_url("**/SessionStartLinks/**")
    code = admin.url.split("/")[-1]
    config = sqlite_server.rest("POST", f"/api/get_session/{code}").json()["config"]
    assert (float(config["participation_fee"]), config["rounds"]) == (2.5, 7)
