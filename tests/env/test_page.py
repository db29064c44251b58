"""The page at /web, in a real browser."""

import json
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from urllib.parse import urlencode

import httpx
import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

import clerkbench
from clerkbench.core import errors
from clerkbench.env.server import create_app, listen
from clerkbench.env.web import practice
from clerkbench.env.web.views import case_view
from clerkbench.episodes.conversation import reference_turns
from clerkbench.grading.mistakes import MistakeKind
from clerkbench.tasks import TASK_NAMES

CHROMIUM = shutil.which("chromium")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PHONE = {"width": 390, "height": 800}
INVOICE = {"track": "text", "task_name": "invoice_extraction", "difficulty": "easy", "split": "train", "seed": 1}
OWN = INVOICE | {"split": "test"}
expect.set_options(timeout=30_000)

post = partial(httpx.post, timeout=120)  # A busy machine may pass the default of five seconds.


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


@pytest.fixture
def page(browser):
    """A phone's tab. No script may fail in it, and it may ask no other host for anything."""
    tab, faults = browser.new_page(viewport=PHONE), []
    tab.on("pageerror", faults.append)
    tab.on("request", lambda request: request.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(request))
    yield tab
    too_wide = tab.evaluate("document.documentElement.scrollWidth") > tab.viewport_size["width"]
    tab.close()
    assert (faults, too_wide) == ([], False)


@contextmanager
def in_a_thread(app, port=0):
    """A server that starts at once, since this process has already imported OpenEnv."""
    listener, server = listen("127.0.0.1", port), uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    thread = threading.Thread(target=server.run, args=[[listener]])
    thread.start()
    try:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    finally:
        server.should_exit = True
        thread.join()


def episode_of(choice):
    key = f"{practice.KEY_PREFIX}{choice['seed']}"
    return clerkbench.generate(choice["task_name"], choice["difficulty"], key, track=choice["track"])


def visit(page, server, choice=INVOICE):
    page.goto(f"{server}/web#{urlencode(choice)}")
    expect(page.locator("#running")).to_contain_text(f"seed {choice['seed']}")


def choose(page, server, choice):
    page.goto(f"{server}/web")
    for label, name in {"Track": "track", "Task": "task_name", "Difficulty": "difficulty"}.items():
        page.get_by_label(label).select_option(choice[name])
    page.get_by_label("Seed").fill(str(choice["seed"]))
    press(page, "New episode")
    expect(page.locator("#documents")).to_have_text((episode := episode_of(choice)).documents)
    return episode


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def submit(page, text, status):
    page.locator("textarea").fill(text)
    press(page, "Submit answer")
    expect(page.get_by_role("status")).to_contain_text(status)


def give_up(page):
    page.get_by_text("Stuck?").click()
    press(page, "End the episode")
    expect(page.get_by_role("status")).to_contain_text("The episode is over.")


def call(page, name, arguments):
    before = page.locator("#transcript > li").count()
    page.locator("[name=tool_name]").select_option(name)
    for key, value in arguments.items():
        field = page.locator(f"[name='{name}.{key}']")
        (field.select_option if field.evaluate("field => field.tagName") == "SELECT" else field.fill)(str(value))
    press(page, "Call tool")
    expect(page.locator("#transcript > li")).to_have_count(before + 1)


def test_the_mistakes_and_the_right_answer_come_at_the_end_and_no_sooner(page, server):
    episode, answered = choose(page, server, INVOICE), []
    right = json.loads(episode.answer)
    page.on("response", lambda response: answered.append(response))
    expect(page.locator("#running")).to_have_text("invoice_extraction: easy, text track, seed 1")
    expect(page.get_by_role("status")).to_have_text("Tries left: 3 of 3.")
    submit(page, json.dumps(right | {"Vendor": "Nobody"}), "Score 0.8. Tries left: 2 of 3.")
    submit(page, json.dumps(right | {"Vendor": "Somebody"}), "Tries left: 1 of 3.")
    assert [right["Vendor"] in response.text() for response in answered] == [False] * 4

    last = json.dumps(right | {"Vendor": "<i>Anybody</i>"})
    submit(page, last, "Score 0.8. The episode is over.")
    shown = f'Vendor: {MistakeKind.WRONG_VALUE.meaning}Yours: "<i>Anybody</i>"Right: "{right["Vendor"]}"'
    expect(page.locator("#mistakes li")).to_have_text(shown)
    assert json.loads(page.locator("#right-answer").inner_text()) == right
    expect(page.locator("textarea")).to_be_visible()
    expect(page.locator("textarea")).to_have_value(last)


def test_a_missing_comma_is_pointed_at_and_costs_no_try(page, server):
    visit(page, server)
    submit(page, '{\n  "Vendor": "🧾 Shop"\n  "Total": 5\n}', "Tries left: 3")
    expect(page.locator("#fault")).to_contain_text("Line 3, column 3: A comma")
    assert page.locator("textarea").evaluate("box => box.value.slice(box.selectionStart)").startswith('"Total"')
    submit(page, "I don't know", "Tries left: 3")
    expect(page.locator("#fault")).to_contain_text("no JSON object")
    submit(page, f"Here it is:\n{episode_of(INVOICE).answer}", "Score 1. Passed.")
    expect(page.locator("#tries li")).to_have_count(1)


def test_work_survives_a_reload_and_misplaced_clicks(page, server):
    visit(page, server)
    submit(page, '{"Total": 1}', "Tries left: 2")
    page.locator("textarea").fill('{"Total": 2, "half typed')
    expect(page.get_by_role("button", name="Insert the skeleton")).to_be_disabled()

    def leave():
        page.get_by_label("Task").select_option("invoice_audit")
        expect(page.locator("#running")).to_contain_text("invoice_extraction")
        press(page, "New episode")
        expect(page.locator("#running")).to_contain_text("invoice_audit")

    for slip in (page.reload, lambda: (leave(), page.go_back()), lambda: (leave(), page.get_by_role("link").click())):
        slip()
        expect(page.locator("textarea")).to_have_value('{"Total": 2, "half typed')
        expect(page.get_by_role("status")).to_contain_text("Tries left: 2")


def test_a_double_click_sends_once_even_if_the_server_answers_in_between(page, server):
    visit(page, server, INVOICE | {"track": "agent", "task_name": "payables_desk"})
    press(page, "Call tool")
    expect(page.locator("#transcript > li")).to_have_count(1)
    page.get_by_role("button", name="Call tool").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    give_up(page)
    expect(page.locator("#transcript > li")).to_have_count(1)
    expect(page.locator("#mistakes")).to_contain_text("Q-001")

    visit(page, server, INVOICE | {"seed": 2})
    expect(page.get_by_role("button", name="End the episode")).to_be_hidden()
    page.locator("textarea").fill("{}")
    page.get_by_role("button", name="Submit answer").dblclick()
    expect(page.get_by_role("status")).to_contain_text("Tries left: 2")
    press(page, "Submit answer")
    expect(page.locator("#fault")).to_contain_text("already sent")
    expect(page.locator("#tries li")).to_have_count(1)


def test_the_skeleton_has_the_keys_and_single_fields_still_play(page, server):
    visit(page, server)
    right = json.loads(episode_of(INVOICE).answer)
    press(page, "Insert the skeleton")
    assert json.loads(page.locator("textarea").input_value()) == dict.fromkeys(right)
    page.get_by_text("one field a step").click()
    page.locator("[name=field_name]").select_option("Vendor")
    page.get_by_label("Value").fill(right["Vendor"])
    press(page, "Submit field")
    expect(page.locator("#tries li")).to_have_text(f"Vendor: {right['Vendor']} is right.")
    expect(page.get_by_role("status")).to_have_text("Score 0.2. Steps left: 9 of 10.")
    expect(page.get_by_role("button", name="Submit answer")).to_be_hidden()


@pytest.mark.parametrize("name", TASK_NAMES)
def test_every_skeleton_has_the_answers_keys(name):
    episode = clerkbench.generate(name, "easy", 1)
    assert case_view(episode, 3)["skeleton"].keys() == json.loads(episode.answer).keys()


def test_an_invoice_keeps_its_lines_on_a_phone(page, server):
    visit(page, server, INVOICE | {"task_name": "invoice_audit"})
    heights = "parts => parts.map(part => part.offsetHeight)"
    columns = page.locator("#documents div", has_text="Total")
    narrow = columns.evaluate_all(heights)
    assert page.locator("#documents").evaluate("paper => paper.scrollWidth > paper.clientWidth")
    page.set_viewport_size({"width": 1600, "height": 900})
    assert columns.evaluate_all(heights) == narrow != []


def test_a_scan_is_shown_and_can_be_turned_and_enlarged(page, server):
    episode = choose(page, server, INVOICE | {"track": "scan"})
    image, first = page.get_by_role("img").first, episode.pages[0]
    expect(image).to_have_attribute("src", first.data_uri())
    expect(image).to_have_js_property("naturalWidth", first.width)
    assert image.bounding_box()["width"] < PHONE["width"]
    press(page, "Turn")
    expect(image).to_have_js_property("naturalWidth", first.height)
    press(page, "Enlarge")
    assert image.bounding_box()["width"] >= first.height
    submit(page, episode.answer, "Passed.")


def test_without_the_extra_the_frozen_scans_are_shown(page, monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda _: None)
    scan = clerkbench.load("ration_reconciliation", "easy", track="scan")[19]
    with in_a_thread(create_app(4, 60)) as server:
        page.goto(f"{server}/web")
        page.get_by_label("Track").select_option("scan")
        page.get_by_label("Seed").fill("19")
        press(page, "New episode")
        expect(page.get_by_role("img").first).to_have_attribute("src", scan.pages[0].data_uri())


def test_a_person_passes_an_interview(page, server):
    episode = choose(page, server, INVOICE | {"track": "agent", "task_name": "scheme_interview"})
    call(page, "ask", {"person": "the cat", "fact": "age"})
    expect(page.locator("#transcript > li")).to_contain_text("error")
    expect(page.get_by_role("status")).to_have_text("Calls left: 74 of 75.")
    for turn in reference_turns(episode)[:-1]:
        for each in turn["tool_calls"]:
            call(page, each["function"]["name"], json.loads(each["function"]["arguments"]))
    made = page.locator("#transcript").inner_text()
    page.reload()
    expect(page.locator("#transcript")).to_have_text(made, use_inner_text=True)
    submit(page, episode.answer, "Score 1. Passed.")


def test_a_person_works_the_desk_and_learns_what_was_wrong(page, server):
    episode = choose(page, server, INVOICE | {"track": "agent", "task_name": "payables_desk"})
    call(page, "list_inbox", {})
    expect(page.get_by_role("cell", name="Q-001")).to_be_visible()
    call(page, "open_record", {"id": "Q-001"})
    expect(page.locator("#transcript .paper")).to_be_visible()
    call(page, "pay", {"invoice": "Q-001", "amount": "1.50", "account": "DE89370400440532013000"})
    expect(page.locator("#transcript code").last).to_contain_text('"amount":1.5')
    press(page, "Insert the skeleton")
    press(page, "Submit answer")
    expect(page.get_by_role("status")).to_have_text("Score 0. The episode is over.")
    expect(page.locator("#mistakes li").first).to_contain_text("Q-001: An invoice is paid")
    expect(page.locator(".calls")).to_contain_text(
        reference_turns(episode)[-2]["tool_calls"][-1]["function"]["arguments"]
    )


def test_own_documents_stay_text_and_play_on_after_the_server_was_gone(page, own_data):
    episode = clerkbench.load(dataset=own_data)[1]
    with in_a_thread(create_app(4, 60, dataset=own_data, show_answers=True)) as server:
        visit(page, server, OWN)
        submit(page, '{"total": 1}', "Tries left: 2")
    submit(page, '{"total": 2}', "Tries left: 2")
    expect(page.locator("#problem")).to_contain_text("The server does not answer.")
    with in_a_thread(create_app(4, 60, dataset=own_data, show_answers=True), int(server.rpartition(":")[2])):
        press(page, "Try again")
        expect(page.get_by_role("status")).to_contain_text("Tries left: 1")
        expect(page.locator("#problem")).to_be_hidden()
        give_up(page)
    expect(page.locator("#documents")).to_have_text(episode.documents)
    for shown in ("#documents", "#mistakes", "#right-answer"):
        expect(page.locator(shown)).to_contain_text("<b>Mill & Co</b>")
    expect(page.locator("main img")).to_have_count(0)


def test_a_datasets_answers_stay_on_the_server_unless_it_is_told_otherwise(page, own_server):
    visit(page, own_server, OWN | {"seed": 0})
    expect(page.get_by_role("img")).to_be_visible()
    with page.expect_response("**/web/play") as ending:
        give_up(page)
    expect(page.locator("#review")).to_contain_text("--show-answers")
    shown = post(f"{own_server}/web/case", json=OWN | {"seed": 0})
    assert "Harbour" not in ending.value.text() + shown.text


def test_what_the_page_reveals_is_of_no_use_to_a_training_client(server):
    def revealed(**changes):
        return post(f"{server}/web/play", json={"choice": INVOICE | changes, "actions": [], "gave_up": True})

    answer = revealed().json()["review"]["answer"]
    assert answer == json.loads(episode_of(INVOICE).answer)
    started = post(f"{server}/reset", json=INVOICE | {"tries": 1}).json()
    ended = post(f"{server}/step", json=answer | {"episode_id": started["episode_id"]}).json()
    assert ended["done"] and ended["reward"] < 0.5
    assert ended["observation"].keys() == started["observation"].keys()
    for changes in ({"split": "test"}, {"citizen_id": "CIT_001"}, {"dataset": "data"}, {"seed": "1"}):
        assert revealed(**changes).status_code == 422
    assert post(f"{server}/reset", json={"seed": 1, "key_prefix": practice.KEY_PREFIX}).status_code == 422
