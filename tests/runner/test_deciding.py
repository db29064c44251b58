"""--until-decided against fake models whose true scores are known."""

import json
import random
from collections import Counter

import pandas as pd
import pytest

import clerkbench
from fake_provider import Error, FakeProvider, Say

TASKS = ["scheme_identification", "invoice_extraction"]


class Field:
    """Models named after their chance of a right answer, as in `direct/0.9`."""

    def __init__(self, provider, out):
        self.provider, self.out = provider, out
        self.episodes = {episode.documents: episode for episode in clerkbench.load(TASKS)}
        provider.script = self.answer

    def answer(self, request):
        episode = self.episodes[request.prompt]
        right = random.Random(request.model + episode.id).random() < float(request.model.split("-")[0])
        return episode.answer if right else "{}"

    def run(self, *names, **options):
        prices = (
            {"input": 0.01 * place, "output": 0.01} for place in range(len(names), 0, -1)
        )  # The last is cheapest.
        models = [{"model": f"direct/{name}", "name": name, "price": p} for name, p in zip(names, prices, strict=True)]
        defaults = {"api_base": self.provider.url, "task": TASKS, "out": self.out, "until_decided": True, "yes": True}
        return clerkbench.run(models, **defaults | options).set_index("model")

    @property
    def decision(self):
        return json.loads((self.out / "decision.json").read_text())

    @property
    def calls(self):
        return Counter(request.model for request in self.provider.requests)


@pytest.fixture
def field(tmp_path):
    with FakeProvider() as provider:
        yield Field(provider, tmp_path / "results")


def test_a_clear_winner_is_found_for_a_fraction_of_the_calls(field, command):
    board = field.run("0.95", "0.7", "0.2")
    decision = field.decision
    assert (decision["verdict"], decision["kept"], decision["cheapest"]) == ("decided", ["0.95"], "0.95")
    assert decision["dropped"] == {name: field.calls[name] for name in ("0.7", "0.2")}
    assert decision["dropped"]["0.2"] == 48 < decision["dropped"]["0.7"]
    assert (decision["calls"], decision["calls"] + decision["calls_saved"]) == (field.calls.total(), 1800)
    assert decision["calls"] <= 1800 / 4
    assert board["rank"]["0.95"] == 1
    assert pd.isna(board["score"]["0.2"])
    assert "Dropped after 48 episodes" in board["note"]["0.2"]

    written = {path.name: path.read_bytes() for path in field.out.glob("*.*")}
    again = command("clerkbench", "leaderboard", "--publish", "shared")
    assert again.returncode == 0
    assert "0.95 wins" in again.stdout
    assert written == {path.name: path.read_bytes() for path in field.out.glob("*.*")}
    assert json.loads((field.out.parent / "shared/decision.json").read_text()) == decision


def test_stages_are_a_random_sample_of_every_cell(field):
    field.run("1", "0")
    asked = [field.episodes[request.prompt] for request in field.provider.requests if request.model == "1"]
    assert set(Counter((episode.task, episode.difficulty) for episode in asked).values()) == {8}
    assert max(int(episode.id[-3:]) for episode in asked) > 50


def test_equal_models_are_undecided_and_the_board_claims_no_more(field):
    board = field.run("0.7-a", "0.7-b", limit=200)
    assert (field.decision["verdict"], field.decision["calls_saved"]) == ("undecided", 0)
    assert list(board["rank"].dropna()) == [1, 1]
    plain = clerkbench.leaderboard(field.out, task=TASKS, limit=200).set_index("model")
    assert board["score"]["0.7-a"] == plain["score"]["0.7-a"]
    assert board["score_low"]["0.7-a"] < plain["score_low"]["0.7-a"]
    assert not (field.out / "decision.json").exists()


def test_with_a_margin_the_cheapest_of_the_close_ones_is_named(field):
    field.run("0.97-dear", "0.97-cheap", "0.3", margin=0.15)
    assert field.decision.items() >= {"verdict": "within_margin", "cheapest": "0.97-cheap"}.items()
    assert field.decision["calls_saved"] > 900


def test_it_resumes_without_buying_a_reply_twice(field, short_waits):
    field.provider.script = lambda r: Error(401) if r.model == "0.7" and field.calls["0.7"] > 60 else field.answer(r)
    field.run("0.95", "0.7", "0.2")
    assert not (field.out / "decision.json").exists()
    field.provider.script, before = field.answer, field.calls
    field.run("0.95", "0.7", "0.2")
    assert field.calls["0.2"] == before["0.2"] == 48
    assert field.calls["0.95"] == field.decision["episodes"]


@pytest.mark.parametrize(
    ("names", "options", "message"),
    [
        (["1"], {}, "two or more"),
        (["1", "0"], {"shard": "1/2", "label": "x"}, "--shard"),
        (["1", "0"], {"until_decided": False, "margin": 0.1}, "--until-decided"),
    ],
)
def test_what_cannot_be_decided_is_refused(field, names, options, message):
    with pytest.raises(clerkbench.InputError, match=message):
        field.run(*names, **options)
    assert not field.calls


def test_compare_takes_the_episodes_that_both_were_given(field, command):
    field.run("0.95", "0.7", "0.2")
    result = command("clerkbench", "compare", "0.95", "0.2", "--json", "--margin", "0.1")
    compared = json.loads(result.stdout)
    assert (result.returncode, compared["episodes"], compared["significant"]) == (1, 48, True)
    assert compared["difference"] == pytest.approx(compared["new_value"] - compared["base_value"], abs=2e-6)


def test_other_weights_in_a_later_stage_end_the_run_without_a_decision(field, capsys):
    def served(request):
        weights = "new" if request.model == "0.7-b" and field.calls["0.7-b"] > 48 else "old"
        return Say(field.answer(request), extra={"model": weights})

    field.provider.script = served
    field.run("0.7-a", "0.7-b", limit=80)
    said = capsys.readouterr().err
    assert "Nothing is decided" in said
    assert "could not be graded" not in said
    assert not (field.out / "decision.json").exists()
    field.run("0.7-a", "0.7-b", limit=80)
    assert field.decision["episodes"] == 80
    assert field.calls == {"0.7-a": 80, "0.7-b": 80 + 48}
