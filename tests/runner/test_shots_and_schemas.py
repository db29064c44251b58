"""--shots and --json-schema: what is sent, what is refused, and that each is an entry of its own."""

import json
import math

import pytest
from typer.testing import CliRunner

import clerkbench
from clerkbench import InputError
from clerkbench.cli.app import app
from clerkbench.dataset.writing import write_dataset
from clerkbench.importing.importer import import_documents
from clerkbench.importing.options import ImportOptions
from fake_provider import Say, oracle

CLAUDE = "anthropic/claude-sonnet-4-5"


def imported(tmp_path, fields):
    record = {"text": "A bill."} | {f"amount_{number}": 5.25 for number in range(fields)}
    (tmp_path / "bills.jsonl").write_text(json.dumps(record))
    import_documents(tmp_path / "bills.jsonl", tmp_path / "bills", ImportOptions())
    return tmp_path / "bills"


def test_each_is_an_entry_of_its_own_and_the_plain_one_stays(bench, tmp_path):
    (plain,) = bench.run(label="a", limit=2).entry
    config = tmp_path / "run.yaml"
    config.write_text(
        "json_schema: true\nmodels: [{model: direct/fake, json_schema: false}, direct/fake, "
        "{model: direct/fake, shots: 2}, {model: direct/fake, shots: 1, json_schema: false}]"
    )
    for _ in range(2):
        flags = ["run", "--config", str(config), *bench.flags()[2:], "--label", "a", "--limit", "2"]
        assert CliRunner().invoke(app, flags).exit_code == 0
        assert len(bench.requests) == 8
    board = clerkbench.leaderboard(bench.out).set_index("model")
    suffixes = ("", " [JSON schema]", " [2 shots, JSON schema]", " [1 shot]")
    assert board.score.to_dict() == {f"direct/fake@a{suffix}": 1 for suffix in suffixes}
    assert board.entry["direct/fake@a"] == plain
    assert board.prompts["direct/fake@a [1 shot]"] == "dataset, 1 shot"


def test_shots_are_the_first_of_dev_and_never_the_episode_itself(bench):
    dev = clerkbench.load("invoice_audit", "medium", "dev")
    bench.script(oracle(dev))
    selection = {"dataset": None, "task": "invoice_audit", "difficulty": "medium", "split": "dev"}
    assert bench.score("anthropic", shots=2, **selection) == 1
    assert len(bench.requests) == len(dev)
    for request in bench.requests:
        first, second = [episode for episode in dev if episode.documents != request.prompt][:2]
        texts = [first.instructions, first.documents, first.answer, second.documents, second.answer, request.prompt]
        assert [turn.text for turn in request.turns] == texts
        marked = ["cache_control" in message["content"][-1] for message in request.body["messages"]]
        assert marked == [False, False, False, True, False]
    with pytest.raises(InputError, match="dev has 9 examples"):
        bench.run(shots=10, **selection)


def test_shots_are_estimated_and_shown_through_the_users_templates(bench, tmp_path):
    (tmp_path / "own").mkdir()
    template = '{% extends "shipped/invoice_extraction.j2" %}{% block documents %}Mine: {{ super() }}{% endblock %}'
    (tmp_path / "own" / "invoice_extraction.j2").write_text(template)
    options = {"prompts": tmp_path / "own", "difficulty": "easy", "limit": 1}
    without, with_shots = (bench.run(dry_run=True, shots=n, **options).input_tokens_low.item() for n in (0, 3))
    bench.script(lambda request: "No.")
    bench.run(shots=3, **options)
    _, *shots, _ = bench.requests[0].turns
    assert [turn.text.startswith("Mine: ") for turn in shots] == [True, False] * 3
    assert with_shots - without == pytest.approx(sum(turn.tokens for turn in shots), rel=0.1)
    shown = CliRunner().invoke(app, ["show", bench.replies()[0].episode_id, "--out", str(bench.out)]).output
    assert all(turn.text in shown for turn in shots)


@pytest.mark.parametrize(
    ("route", "model", "path"),
    [
        ("direct", "direct/fake", "response_format json_schema schema"),
        ("openai", "openai/fake", "response_format json_schema schema"),
        ("openai", "openai/responses/gpt-5", "text format schema"),
        ("anthropic", CLAUDE, "output_format schema"),
        ("gemini", "gemini/gemini-2.5-flash", "generationConfig response_json_schema"),
        ("ollama_chat", "ollama_chat/fake", "format"),
    ],
)
def test_the_schema_arrives_whole(bench, route, model, path):
    assert bench.score(route, models=model, json_schema=True, limit=1) == 1
    (request,) = bench.requests
    sent = request.body
    for key in path.split():
        sent = sent[key]
    assert json.dumps(sent["properties"]) == json.dumps(clerkbench.schema(bench.episodes[0])["properties"])
    assert sent["additionalProperties"] is False


def test_a_schema_that_litellm_would_turn_into_a_tool_is_not_sent(bench):
    assert "would not have the schema enforced" in bench.run("anthropic", json_schema=True).note.item()
    assert not bench.requests


@pytest.mark.parametrize("flaw", ["```json\n{}\n```", "Here it is: {}", '{{"answer": {}}}'])
@pytest.mark.parametrize("limit", [1, 24])
def test_a_server_that_ignores_the_schema_is_stopped_and_none_of_its_replies_is_kept(bench, flaw, limit):
    bench.script(lambda request: (flaw if request.number % 2 == 0 else "{}").format(bench.right(request)))
    options = {"json_schema": True, "label": "a", "limit": limit, "concurrency": 1}
    row = bench.run(**options).iloc[0]
    assert math.isnan(row.score)
    assert "ignores the JSON schema" in row.note
    before = len(bench.requests)
    assert before <= 12
    bench.script(bench.right)
    assert bench.score(**options) == 1
    assert len(bench.requests) == before + limit


def test_a_reply_that_is_cut_off_or_refused_does_not_blame_the_server(bench):
    unfit = [Say('{"a', "length"), Say(refusal="No."), "<think>Hm.</think>"]
    bench.script(lambda request: (*unfit, f"<think>Hm.</think>{bench.right(request)}")[request.number % 4])
    assert bench.run(json_schema=True, params={"max_tokens": 1}).coverage.item() == 1


@pytest.mark.parametrize(("model", "company"), [(CLAUDE, "Anthropic"), ("gpt-4o-mini", "OpenAI")])
def test_a_schema_outside_a_providers_subset_is_refused_before_any_call(bench, hosted, model, company):
    tasks = ["scheme_ranking", "form_filling", "invoice_audit"]
    said = rf"schema of scheme_ranking \({company} allows no object.* with --task form_filling --task invoice_audit,"
    with pytest.raises(InputError, match=said):
        hosted(model, dataset=None, task=tasks, json_schema=True, limit=9)
    assert not bench.requests


def test_claude_takes_16_fields_that_may_be_null(bench, tmp_path):
    bench.script(lambda request: Say(refusal="No."))
    assert bench.score("anthropic", models=CLAUDE, dataset=imported(tmp_path, 16), json_schema=True) == 0
    with pytest.raises(InputError, match=r"at most 16 fields that may be null\)\. Leave out --json-schema"):
        bench.run("anthropic", CLAUDE, dataset=imported(tmp_path, 17), json_schema=True)


def test_replies_under_a_schema_outlive_importing_again(bench, tmp_path):
    bench.script(lambda request: '{"amount_0": 7.25}')
    assert bench.score(dataset=imported(tmp_path, 1), json_schema=True, label="a") == 0
    (tmp_path / "bills.jsonl").write_text('{"text": "A bill.", "amount_0": 7.25}')
    import_documents(tmp_path / "bills.jsonl", tmp_path / "bills", ImportOptions())
    assert clerkbench.leaderboard(bench.out, dataset=tmp_path / "bills").score.item() == 1


def test_where_they_do_not_apply_they_are_refused(bench, tmp_path):
    write_dataset(tmp_path / "scan", "scan", "generated", [("test", bench.episodes[0])], "scan")
    interview = clerkbench.generate("scheme_interview", "easy", 0)
    write_dataset(tmp_path / "agent", "agent", "generated", [("test", interview)], "agent")
    for options, said in [
        ({"dataset": tmp_path / "agent", "json_schema": True}, "does not go with the agent track"),
        ({"dataset": tmp_path / "agent", "shots": 1}, "text track only"),
        ({"dataset": tmp_path / "scan", "shots": 1}, "text track only"),
        ({"dataset": imported(tmp_path, 1), "shots": 1}, "imported data has none"),
        ({"json_schema": True, "params": {"response_format": {"type": "json_object"}}}, "--json-schema decides"),
        ({"shots": -1}, "shots: it should be greater"),
    ]:
        with pytest.raises(InputError, match=said):
            bench.run(**options)
    assert not bench.requests
