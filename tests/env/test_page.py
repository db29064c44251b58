"""The page at /web, in a real browser."""

import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import clerkbench

CHROMIUM = shutil.which("chromium")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def start(browser, server, seed, requested):
    page = browser.new_page()
    page.set_default_timeout(60_000)
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{server}/web")
    page.get_by_label("Task").select_option("invoice_extraction")
    page.get_by_label("Seed").fill(str(seed))
    page.get_by_role("button", name="New episode").click()
    episode = clerkbench.generate("invoice_extraction", "easy", seed)
    expect(page.locator("#prompt")).to_contain_text(episode.documents)
    return page, episode


@pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
def test_two_visitors_each_play_their_own_episode_and_nothing_is_fetched_from_elsewhere(server):
    requested = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)
        (whole, first), (by_field, second) = (start(browser, server, seed, requested) for seed in (1, 2))

        whole.get_by_label("Your answer").fill(first.answer)
        whole.get_by_role("button", name="Submit answer").click()
        expect(whole.get_by_role("status")).to_have_text("Score 1. Passed.")

        by_field.get_by_label("one field a step").select_option("Vendor")
        by_field.get_by_label("Value").fill(json.loads(second.answer)["Vendor"])
        by_field.get_by_role("button", name="Submit field").click()
        expect(by_field.get_by_role("listitem")).to_have_text("Reward 0.99 (Vendor)")
        expect(by_field.get_by_role("button", name="Submit answer")).to_be_hidden()
    assert {url.removeprefix(server) for url in requested} == {"/web", "/tasks"}
