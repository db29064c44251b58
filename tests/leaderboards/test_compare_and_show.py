import re

import pytest

import clerkbench
from fake_provider import FakeProvider


@pytest.fixture
def pair(bench):
    bench.record("old", lambda episode, number, _: number != 47)
    bench.record("new", lambda episode, number, _: number >= 12)


def test_compare_gives_the_difference_by_task_and_the_flips(pair, cli, episodes):
    printed = cli("compare", "old", "new")
    assert printed.status == 0
    assert re.search(r"all tasks +48 +0.979 +0.750 +-0.229 +-0.\d+ to -0.\d+", printed.stdout)
    assert re.search(r"invoice_extraction +24 +1.000 +0.500 +-0.500", printed.stdout)
    assert "The new entry is worse." in printed.stdout
    lost, gained = printed.stdout.split("Lost a pass: 12 episodes")[1].split("Gained a pass: 1 episode")
    assert re.findall(r"\S+-train-\d+", lost) == [episode.id for episode in episodes[:12]]
    assert episodes[47].id in gained


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("old new --margin 0.1", 1),
        ("old new --margin 0.5", 0),
        ("new old --margin 0", 0),
        ("old new --margin 0.05 --task payment_matching", 1),  # Ahead, but on too few episodes to be sure.
        ("old new --margin 2", 2),
        ("old new --margin nan", 2),
        ("old old", 2),
        ("old nwe", 2),
    ],
)
def test_the_exit_status_of_compare(pair, cli, arguments, status):
    assert cli("compare", *arguments.split()).status == status


def test_an_incomplete_entry_is_not_compared(pair, bench, cli):
    bench.record("gappy", lambda episode, number, _: {} if number else {"ending": "provider_error"})
    printed = cli("compare", "old", "gappy", "--margin", "0.9")
    assert printed.status == 3
    assert "1 provider error" in printed.stderr
    assert "Difference" not in printed.stdout


def test_entries_on_two_datasets_are_not_compared(pair, bench, cli, private_dataset):
    bench.record("elsewhere", dataset=private_dataset)
    printed = cli("compare", "old", "elsewhere")
    assert printed.status == 2
    assert "another dataset" in printed.stderr
    assert cli("compare", "old", "new", "--dataset", bench.dataset.source).status == 0


def test_a_name_that_fits_two_entries_is_refused(pair, bench, cli):
    bench.record("m", id="cold", params={"temperature": 0})
    bench.record("m", id="warm", params={"temperature": 1})
    assert "'m [temperature=0]', 'm [temperature=1]'" in cli("compare", "old", "m").stderr
    assert cli("compare", "m [temperature=0]", "warm").status == 0


def test_show_prints_the_prompt_the_answer_the_reply_and_each_mistake(bench, cli, episodes):
    bench.record("slips", lambda episode, *_: f"[red]Here[/red] \x1b[2J\ud83d {bench.with_one_slip(episode)}")
    bench.record("down", lambda *_: {"ending": "provider_error", "text": "", "error": "503 overloaded"})
    episode = episodes[0]
    printed = cli("show", episode.id, "--model", "slips").stdout
    for text in (episode.instructions, episode.answer, *map(str.strip, episode.documents.splitlines())):
        assert text in printed
    assert "[red]Here[/red] \\x1b[2J\\ud83d {" in printed
    assert "graded: score 0.800, failed" in printed
    assert re.search(r'InvoiceNumber .* "not this"', printed)
    assert "503" not in printed
    assert "provider_error: not scored\n503 overloaded" in cli("show", episode.id).stdout


def test_show_needs_no_run_and_names_what_it_cannot_find(cli, dataset, episodes):
    assert episodes[30].answer in cli("show", episodes[30].id, "--dataset", dataset.source).stdout
    printed = cli("show", "nonsense", "--dataset", dataset.source)
    assert printed.status == 2
    assert "no episode 'nonsense'" in printed.stderr


def test_show_prints_the_entrys_own_prompt_or_says_that_it_cannot(bench, cli, episodes, tmp_path):
    template = tmp_path / "prompts" / "invoice_extraction.j2"
    template.parent.mkdir()
    template.write_text("Just guess.")
    with FakeProvider() as provider:
        settings = {"dataset": bench.dataset.source, "task": "invoice_extraction", "limit": 1}
        board = clerkbench.run("direct/m", api_base=provider.url, prompts=template.parent, **settings)
    assert re.fullmatch(r"direct/m \[prompts \w{8}\]", board["model"][0])
    assert "Just guess." in cli("show", episodes[0].id).stdout
    assert "Just guess." in (bench.out / "report.html").read_text("utf-8")
    template.write_text("Changed since.")
    assert "not the one sent" in cli("show", episodes[0].id).stdout
