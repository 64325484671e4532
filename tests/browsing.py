"""Steps that the tests in a real browser share."""

from playwright.sync_api import expect
from sites import PASSWORD

expect.set_options(timeout=30_000)


def press(page, name):
    """Wait for the next page itself, as Playwright takes the desk's saving of typed work for a navigation."""
    with page.expect_event("load"):
        page.get_by_role("button", name=name).first.click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_load_state()


def confirm(page):
    press(page, "Confirm")
    expect(page.get_by_role("status")).to_contain_text("Done")


def become_officer(page, button):
    page.get_by_label("Your name").fill("Olive")
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("The same again").fill(PASSWORD)
    press(page, button)
    expect(page.get_by_role("heading", name="The desk")).to_be_visible()
